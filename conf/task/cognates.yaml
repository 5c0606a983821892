# @package _global_
# Fill each `?` of a table with a row per cognate set and a column per language.
defaults:
  - override /recipe: cognates

task: cognates

data:
  train: null  # such a table, or a CLDF data set or LingPy file with cognate sets
  dev: null  # null: cut from train
  test: null  # null: fill the gaps of data.train itself
  solutions: null  # read for scoring only
  encoding: utf-8
  split_seed: 0
  all_gaps: false  # also fill every other cell without a word
  columns:  # of a file with a row per form. null: found by its usual names
    language: null
    concept: null
    form: null
    cognates: null
