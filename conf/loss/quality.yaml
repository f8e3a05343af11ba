# The paper's terms, and ours. A term counts once an experiment gives it a weight.
defaults: [fusion, _self_]
weights: {ssim: 0, intensity: 0, texture: 0, edges: 1, correlation: 0, fidelity: 0, exactness: 0, warmth: 0}
terms:
  edges: emberfuse.training.losses.quality:edges
  correlation: emberfuse.training.losses.quality:correlation
  fidelity: emberfuse.training.losses.quality:fidelity
  exactness: emberfuse.training.losses.quality:exactness
  warmth: emberfuse.training.losses.quality:warmth
