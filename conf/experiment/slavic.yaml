# @package _global_
# A sweep from each of these Slavic languages of NorthEuraLex to each other one.
defaults:
  - override /task: northeuralex

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      source: bel,bul,ces,hrv,pol,rus,slk,slv,ukr
      target: bel,bul,ces,hrv,pol,rus,slk,slv,ukr
