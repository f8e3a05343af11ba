# @package _global_
# The shipped mamba: a last stage on large crops, from the weights that shipped_mamba leaves.
defaults:
  - shipped_mamba
  - _self_

data: {batch_size: 2, crop: 176}
loss:
  weights: {exactness: 0.24, halo: 1}
optimizer: {lr: 3.0e-4}
trainer: {max_steps: 1000}
