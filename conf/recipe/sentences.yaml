# @package _global_
defaults:
  - words
  - _self_

vocabulary:
  subwords: 6000
  copy_sources: false

model:
  members: 1
  mirror: false
  encoder_layers: 1
  embedding_size: 256
  hidden_size: 256
  residual: true
  features: false
  dropout: 0.28

batch:
  tokens: 2000

augment:
  unknown: 0.0

optimizer:
  name: muon
  learning_rate: 0.006
  weight_decay: 0.1
  label_smoothing: 0.1

trainer:
  max_epochs: 20
  threads: null
  bfloat16: true

decoding:
  beam_width: 5
  length_penalty: 1.0
