model:
  members: 3
