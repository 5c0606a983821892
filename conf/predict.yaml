defaults:
  - _self_
  - decoding: null

checkpoint: null  # a run's model.ckpt
input: null  # a file; by default standard input
output: null  # a file; by default standard output
encoding: utf-8  # of the input
top_k: 1
confidence: false  # add a column with the chance that the prediction is exactly right
device: auto  # or cpu, cuda, mps

decoding:  # null keeps what the checkpoint stores
  beam_width: null
  rerank: null
  length_penalty: null
