# MDSNet as published: 1.5 M parameters.
method: mdsnet
network: emberfuse.networks.mdsnet:MDSNet
settings:
  scale: ${scale}
  width: 128
  depth: 12
  batch_norm: true
  residual: false # true learns a correction to bicubic upscaling
  relative: false # true treats every brightness and contrast alike
