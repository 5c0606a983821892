# @package _global_
# A sweep from each of these Uralic languages of NorthEuraLex to each other one.
defaults:
  - override /task: northeuralex

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      source: ekk,fin,hun,kpv,krl,mhr,myv,sme,udm,vep
      target: ekk,fin,hun,kpv,krl,mhr,myv,sme,udm,vep
