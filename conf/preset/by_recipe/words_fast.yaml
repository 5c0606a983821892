model:
  members: 1
optimizer:
  name: muon
trainer:
  max_epochs: 14
