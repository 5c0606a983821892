# @package _global_
defaults:
  - words
  - _self_

model:
  members: 1
  mirror: false
  features: false
  dropout: 0.0

batch:
  tokens: 700

augment:
  unknown: 0.0

optimizer:
  name: muon
  weight_decay: 0.1

trainer:
  max_epochs: 6
