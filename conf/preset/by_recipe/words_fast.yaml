model:
  members: 1
  dropout: 0.2
optimizer:
  name: muon
trainer:
  max_epochs: 8
