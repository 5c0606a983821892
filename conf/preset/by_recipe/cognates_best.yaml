model:
  members: 6
trainer:
  max_epochs: 24
