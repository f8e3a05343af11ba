_target_: emberfuse.training.losses.weighted.WeightedLoss
weights:
  ssim: 2
  intensity: 2
  texture: 5
terms:
  ssim: emberfuse.training.losses.paper:ssim
  intensity: emberfuse.training.losses.paper:intensity
  texture: emberfuse.training.losses.paper:texture
