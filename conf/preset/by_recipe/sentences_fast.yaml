model:
  dropout: 0.15
trainer:
  max_epochs: 4
