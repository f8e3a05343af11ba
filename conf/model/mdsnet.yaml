# MDSNet as shipped: 0.22 M parameters.
defaults: [mdsnet_paper, _self_]
settings:
  width: 48
  batch_norm: false
  residual: true
  relative: true
