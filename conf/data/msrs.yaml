# MSRS (Tang et al.): road scenes by day and by night, with masks.
defaults: [_pairs, _self_]
name: msrs
root: ${oc.env:EMBERFUSE_DATA,data}/msrs
crop: null
