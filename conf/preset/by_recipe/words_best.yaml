model:
  members: 7
augment:
  recombine: 0.5
trainer:
  max_epochs: 24
  train_on_dev: true
decoding:
  beam_width: 16
