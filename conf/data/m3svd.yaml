# M3SVD (Tang et al.): pairs of clips, for training.
defaults: [_pairs, _self_]
name: m3svd
root: ${oc.env:EMBERFUSE_DATA,data}/m3svd
val_pairs: 8
