# This preset also doubles `model.members: auto`.
optimizer:
  name: muon
  weight_decay: 0.4
trainer:
  max_epochs: 48
  train_on_dev: true
decoding:
  beam_width: 20
