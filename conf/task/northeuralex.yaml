# @package _global_
# NorthEuraLex 0.9, downloaded once unless data.path names the forms file.
defaults:
  - wordlist
  - _self_

task: northeuralex
pair: deu-nld
