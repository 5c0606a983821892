# @package _global_
# A sweep from each of these Germanic languages of NorthEuraLex to each other one.
defaults:
  - override /task: northeuralex

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      source: dan,deu,isl,nld,nor,swe
      target: dan,deu,isl,nld,nor,swe
