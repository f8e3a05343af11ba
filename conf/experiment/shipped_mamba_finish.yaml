# @package _global_
# The shipped mamba: a last stage on large crops, from the weights that shipped_mamba leaves.
defaults:
  - shipped_mamba
  - _self_

data:
  batch_size: 2
  crop: 160
  sources:
    roadscene: {augment: {fog: 0.15}}
    m3svd: {augment: {fog: 0.3}}
    synthetic:
      weight: 1.2
      zoom: [1, 6]
      augment: {_target_: emberfuse.training.data.augment.VaryPair, tone: 0.4, fog: 0.6, grain: 0.3}
loss:
  weights: {exactness: 0.25, halo: 2, shadows: 2}
optimizer: {lr: 3.0e-4}
trainer: {max_steps: 1300}
