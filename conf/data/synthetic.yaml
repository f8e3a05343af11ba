# Drawn night scenes, which need no download.
defaults: [_pairs, _self_]
name: synthetic
