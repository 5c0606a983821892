trainer:
  max_epochs: 4
