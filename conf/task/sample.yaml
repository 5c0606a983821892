# @package _global_
# The bundled word list of Spanish, Italian and Portuguese: model-written, for demonstration only.
defaults:
  - wordlist
  - _self_

task: sample
pair: spa-ita
