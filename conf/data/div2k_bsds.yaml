# For MDSNet, as in the paper: DIV2K's 800 and BSDS500's 500 photographs, of which 1,200 train and 100 validate.
_target_: emberfuse.training.data.upscaling.UpscalingModule
scale: ${scale}
root: ${oc.env:EMBERFUSE_DATA,data}
download: true # the sets whose folders are absent or empty: DIV2K is 3.5 GB, MS-COCO 13 GB
photographs: [div2k, bsds500] # folders of root; any other name takes every picture in that folder
bsds_splits: [train, val, test]
held_out: 100
thermal: {} # set of pairs: its share of the samples
crop: 40 # pixels of the small picture
zooms: [1]
batch_size: 8 # over all devices
workers: null
val_pairs: null # the most held-out pictures to validate on, of the photographs and of each thermal set
degradations:
  _target_: emberfuse.training.data.degradations.Degradations
  max_blur: 4
  max_noise: 75
  anisotropic: 0.5
  clean: 0
  blur_skew: 1
  noise_skew: 1
  rounded: true
