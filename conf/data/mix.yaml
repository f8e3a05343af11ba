# Several sets in one stream. Each takes a weight (0 leaves it out), and may take its own root, zoom and augment.
defaults: [_pairs, _self_]
_target_: emberfuse.training.data.pairs.MixModule
name: mix
root: ${oc.env:EMBERFUSE_DATA,data}
val_pairs: 4 # of each set
sources:
  msrs: {weight: 1}
  roadscene: {weight: 1}
  m3svd: {weight: 1}
