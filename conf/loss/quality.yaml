# The paper's terms, and ours. A term counts once an experiment gives it a weight.
defaults: [fusion, _self_]
weights:
  ssim: 0
  intensity: 0
  texture: 0
  edges: 1
  own_detail: 0
  correlation: 0
  fidelity: 0
  exactness: 0
  warmth: 0
  invention: 0
  halo: 0
  shadows: 0
  overflow: 0
terms:
  edges: emberfuse.training.losses.stand_ins:edges
  correlation: emberfuse.training.losses.stand_ins:correlation
  fidelity: emberfuse.training.losses.stand_ins:fidelity
  exactness: emberfuse.training.losses.stand_ins:exactness
  own_detail: emberfuse.training.losses.guards:own_detail
  warmth: emberfuse.training.losses.guards:warmth
  invention: emberfuse.training.losses.guards:invention
  halo: emberfuse.training.losses.guards:halo
  shadows: emberfuse.training.losses.guards:shadows
  overflow: emberfuse.training.losses.guards:overflow
