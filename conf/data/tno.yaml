# TNO (Toet): a test set. Training on it takes data.split=test.
defaults: [_pairs, _self_]
name: tno
root: ${oc.env:EMBERFUSE_DATA,data}/tno
split: train
