# @package _global_
# Files with a source and a target on each line.
task: pairs

data:
  train: null
  dev: null  # null: cut from train
  test: null  # null: cut from train
  source_unit: segments  # segments, characters, words or tokens
  target_unit: segments
  header: null  # null: recognised; or true or false
  encoding: utf-8
  fold: 0  # without data.test: which fifth of the sources is the test set, 0 to 4
  train_size: null  # so many training pairs; smaller sizes are subsets of larger ones
  split_seed: 0
