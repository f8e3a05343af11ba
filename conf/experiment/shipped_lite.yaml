# @package _global_
# The shipped lite, end to end from scratch.
defaults:
  - override /model: lite
  - override /data: varied
  - override /loss: quality
  - override /optimizer: soap

data: {batch_size: 6, crop: 128, val_pairs: 2}
loss:
  weights: {edges: 1, own_detail: 0.35, correlation: 0.16, fidelity: 0.25, warmth: 0.1, invention: 0.6, intensity: 0.5, exactness: 0.02, overflow: 3}
optimizer: {lr: 3.0e-3}
trainer: {max_steps: 1500, gradient_clip_val: 1, val_check_interval: 2000}
