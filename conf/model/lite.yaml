method: lite
settings:
  context: scan  # or mean
