# @package _global_
# Towards the shipped lite: end to end from scratch.
defaults:
  - override /model: lite
  - override /data: varied
  - override /loss: quality
  - override /optimizer: soap

data:
  batch_size: 6
  crop: 128
  val_pairs: 2
  sources:
    # Sharp shapes on flat ground, where a halo has nowhere to hide.
    synthetic:
      weight: 0.8
      zoom: [0.7, 3]
      augment: {_target_: emberfuse.training.data.augment.VaryPair, tone: 0.4, night: 0.2, veil: 0.1}
loss:
  weights: {edges: 1, own_detail: 0.35, correlation: 0.13, fidelity: 0.25, warmth: 0.11, invention: 0.3, halo: 1.5, intensity: 0.5, exactness: 0.02, overflow: 3}
optimizer: {lr: 3.0e-3}
trainer: {max_steps: 18000, gradient_clip_val: 1, val_check_interval: 3000}
