# @package _global_
# Reverse the start of a random sequence: 20 36 40 10 34 28 gives 40 36 20.
defaults:
  - override /recipe: toy
  - override /model: attention

task: toy_reverse

data:
  source_length: 6
  target_length: 3
  min_value: 1
  max_value: 50
  train_size: 4000
  dev_size: 300
  test_size: 1000
  split_seed: 0
