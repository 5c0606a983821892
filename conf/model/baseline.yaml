# @package _global_
# The plain encoder-decoder: the decoder sees the encoder's final state and nothing else.
model:
  name: baseline
