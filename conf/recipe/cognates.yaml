# @package _global_
defaults:
  - words
  - _self_

model:
  members: 1
  dropout: 0.2

batch:
  epoch_size: 3000

augment:
  unknown: 0.02

optimizer:
  weight_decay: 0.7

trainer:
  max_epochs: 15
