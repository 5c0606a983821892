model:
  members: 3
trainer:
  max_epochs: 50
