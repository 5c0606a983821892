# @package _global_
defaults:
  - words
  - _self_

model:
  members: 1
  mirror: false
  encoder_layers: 1
  embedding_size: 48
  hidden_size: 48
  features: false
  dropout: 0.0

batch:
  tokens: 700

augment:
  unknown: 0.0

optimizer:
  name: muon
  learning_rate: 0.018
  weight_decay: 0.1
  label_smoothing: 0.0

trainer:
  max_epochs: 6
  bfloat16: false
