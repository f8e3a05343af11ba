# @package _global_
# The shipped mamba_stage1: the paper's stage 1, from a transparent start, on crops.
defaults:
  - stage1_coco
  - override /optimizer: soap
  - _self_

model:
  settings: {start: transparent}
data: {size: null, crop: 64, zoom: [0.5, 1.5], val_pairs: 4}
optimizer: {lr: 5.0e-4}
trainer: {max_steps: 1000}
