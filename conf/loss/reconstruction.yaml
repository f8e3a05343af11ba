_target_: emberfuse.training.losses.weighted.WeightedLoss
weights:
  ssim: 100
  pixel: 1
terms:
  ssim: emberfuse.training.losses.paper:ssim
  pixel: emberfuse.training.losses.paper:pixel
