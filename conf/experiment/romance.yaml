# @package _global_
# A sweep from each of these Romance languages of NorthEuraLex to each other one.
defaults:
  - override /task: northeuralex

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      source: cat,fra,ita,por,ron,spa
      target: cat,fra,ita,por,ron,spa
