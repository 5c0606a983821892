# @package _global_
# The textbook reversal: one-hot inputs, an LSTM encoder and decoder, no attention.
defaults:
  - override /task: toy_reverse
  - override /model: baseline

model:
  cell: lstm
  bidirectional: false
  one_hot: true
  hidden_size: 128

trainer:
  max_epochs: 15
