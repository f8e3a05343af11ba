method: lite
settings:
  context: mean  # or scan
