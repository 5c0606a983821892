# @package _global_
defaults:
  - words
  - _self_

model:
  members: 1
  dropout: 0.32

batch:
  tokens: 300
  epoch_size: 1100  # so that a table of any size takes about the same time
  dev_size: 50

augment:
  unknown: 0.02
  max_sources: 7

optimizer:
  name: muon
  weight_decay: 0.7

trainer:
  max_epochs: 36
