method: mamba
settings:
  size: compact  # or paper: dense patch projections, as in equations 5 and 7
  encoder: mpmamba  # or vim
  rule: dmaf  # or add, max
  start: random  # or transparent: begin by copying, and by the pixel maximum
