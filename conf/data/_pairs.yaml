# What the sets of pairs share. Evaluation reads only the name and the folders.
_target_: emberfuse.training.data.pairs.PairModule
download: true # if the folder is absent or empty, and the authors offer a direct link
batch_size: 4 # over all devices
workers: null # loader threads; null is one beside a CPU, four beside a GPU
crop: 128 # null trains on whole pictures
zoom: null # [low, high]: enlarge each crop by a factor in this range
augment: null # a callable (ir, vis, rng) -> (ir, vis)
val_pairs: null # the most held-out pairs to validate on
