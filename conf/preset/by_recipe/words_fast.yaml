# With this preset, `auto` also gives one member, less dropout and a higher learning rate.
optimizer:
  name: muon
trainer:
  max_epochs: auto
