# @package _global_
defaults:
  - words
  - _self_

model:
  members: 1

batch:
  epoch_size: auto  # so that time hardly grows with the table
  dev_size: 50

augment:
  unknown: 0.02
  max_sources: 7

optimizer:
  name: muon

trainer:
  max_epochs: 36
