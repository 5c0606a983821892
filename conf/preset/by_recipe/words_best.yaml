# With this preset, `auto` also gives more members and more dropout.
optimizer:
  name: muon
  weight_decay: 0.4
trainer:
  max_epochs: auto
  train_on_dev: true
decoding:
  beam_width: 20
