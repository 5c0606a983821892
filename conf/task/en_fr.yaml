# @package _global_
# English to French sentences.
defaults:
  - override /recipe: sentences
  - override /model: attention

task: en_fr

data:
  path: null  # a Multi30k folder or a file of pairs; null downloads Multi30k once
  header: null  # of a file of pairs. null: recognised; or true or false
  encoding: utf-8
  split_seed: 0
