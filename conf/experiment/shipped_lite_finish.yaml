# @package _global_
# The shipped lite: a last stage on large crops, from the weights that shipped_lite leaves.
defaults:
  - shipped_lite
  - _self_

init_weights: ???
data: {batch_size: 4, crop: 192}
loss:
  weights: {shadows: 3, halo: 2.5, warmth: 0.27}
optimizer: {lr: 1.0e-3}
trainer: {max_steps: 3000}
