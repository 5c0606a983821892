model:
  members: 2
  mirror: true
