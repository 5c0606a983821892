model:
  mirror: false
trainer:
  max_epochs: 16
