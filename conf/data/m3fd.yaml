# M3FD (Liu et al.): a test set. Training on it takes data.split=test.
defaults: [_pairs, _self_]
name: m3fd
root: ${oc.env:EMBERFUSE_DATA,data}/m3fd
split: train
