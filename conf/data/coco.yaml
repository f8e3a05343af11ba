# MS-COCO (Lin et al.) as in the paper: 80,000 photographs, grey, squeezed to 256×256.
_target_: emberfuse.training.data.photographs.PhotographModule
name: coco
root: ${oc.env:EMBERFUSE_DATA,data}/coco
download: true # 13 GB, if the folder is absent or empty
limit: 80000
size: 256 # null keeps each photograph's own size, and then needs a crop
batch_size: 4 # over all devices
workers: null
crop: null
zoom: null
augment: null # a callable (image, rng) -> image
val_pairs: null
