# RoadScene (Xu et al.): 50 pairs are for testing, the rest for training.
defaults: [_pairs, _self_]
name: roadscene
root: ${oc.env:EMBERFUSE_DATA,data}/roadscene
