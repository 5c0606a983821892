model:
  members: 2
trainer:
  max_epochs: 12
