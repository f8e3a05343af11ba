# For MDSNet, as shipped: photographs and thermal pictures, mostly with mild blur and little noise.
defaults: [div2k_bsds, _self_]
photographs: [bsds500, coco]
bsds_splits: [train]
held_out: 6
thermal: {roadscene: 0.17, msrs: 0.04, m3svd: 0.04}
crop: 32
zooms: [1, 1, 0.75, 0.6]
batch_size: 16
val_pairs: 3
degradations:
  max_blur: ${scale}
  max_noise: 40
  anisotropic: 0.05
  clean: 0.35
  blur_skew: 1.5
  noise_skew: 4
  rounded: false # rounding is noise like any other, and 16-bit pictures have none of it
