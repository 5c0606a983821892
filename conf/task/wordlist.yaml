# @package _global_
# Any word list: CLDF, a long table such as LingPy's, or a spreadsheet with a column per language.
task: wordlist

data:
  path: null
  encoding: utf-8
  fold: 0  # which fifth of the concepts is the test set, 0 to 4
  split_seed: 0
  cognates_only: false  # pair only words that the file marks as one cognate set
  synonyms: all  # or first: one form for each concept
  train_size: null  # so many training pairs; smaller sizes are subsets of larger ones
  columns:  # null: found by its usual names
    language: null
    concept: null
    form: null
    cognates: null
