# @package _global_
# A sweep from each of these Turkic languages of NorthEuraLex to each other one.
defaults:
  - override /task: northeuralex

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      source: azj,bak,chv,kaz,tat,tur,uzn
      target: azj,bak,chv,kaz,tat,tur,uzn
