# @package _global_
# Fill each `?` of a table with a row per cognate set and a column per language.
defaults:
  - override /recipe: cognates

task: cognates

data:
  train: null
  test: null  # null: fill the gaps of data.train itself
  solutions: null  # read for scoring only
  encoding: utf-8
  split_seed: 0
