# Your own registered pairs: data=folder data.ir=DIR data.vis=DIR
defaults: [_pairs, _self_]
name: folder
ir: ???
vis: ???
