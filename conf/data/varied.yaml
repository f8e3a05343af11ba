# The mix that the shipped fusion networks learn from: every training set, at many scales and in many looks.
defaults: [mix, _self_]
sources:
  msrs:
    weight: 5
    zoom: [0.7, 4]  # for pairs shrunk to 128×128; the 640×480 originals want [0.2, 1]
    augment: {_target_: emberfuse.training.data.augment.VaryPair, tone: 0.1, veil: 0.08, grain: 0.6}
  roadscene:
    weight: 4
    zoom: [0.4, 1.2]
    augment: {_target_: emberfuse.training.data.augment.VaryPair, cold: 0.25, tone: 0.4, night: 0.2, veil: 0.05, grain: 0.3}
  m3svd:
    weight: 1
    zoom: [0.3, 1.2]
    augment: {_target_: emberfuse.training.data.augment.VaryPair, cold: 0.2, tone: 0.5, night: 0.3, veil: 0.05, grain: 0.6}
