model:
  members: 1
trainer:
  max_epochs: 14
