# @package _global_
# One plain encoder-decoder, with dropout and early stopping.
defaults:
  - override /task: northeuralex
  - override /model: baseline
  - override /callbacks: strict

model:
  members: 1
  mirror: false
  encoder_layers: 1
  hidden_size: 128
  features: false
  dropout: 0.3

optimizer:
  name: adam
  learning_rate: 0.005
  weight_decay: 0.0
  label_smoothing: 0.0
  schedule: constant

trainer:
  max_epochs: 100
