# @package _global_
# The textbook translator: word ids, a one-directional GRU, no attention.
defaults:
  - override /task: en_fr
  - override /model: baseline

vocabulary:
  subwords: 0
  min_count: 2

model:
  bidirectional: false
  embedding_size: 96
  shared_embeddings: false
  residual: false
  dropout: 0.1

optimizer:
  name: adam
  learning_rate: 0.004
  weight_decay: 0.0
  label_smoothing: 0.0

trainer:
  max_epochs: 8
