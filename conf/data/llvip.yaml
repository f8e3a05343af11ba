# LLVIP (Jia et al.): streets at night, 1280×1024.
defaults: [_pairs, _self_]
name: llvip
root: ${oc.env:EMBERFUSE_DATA,data}/llvip
