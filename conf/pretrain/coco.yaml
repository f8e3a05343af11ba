# Stage 1 of the Mamba paper, run before the main stage. Its result replaces init_weights.
# Change it with pretrain.data.KEY=VALUE and the like.
defaults:
  - /task@task: reconstruction
  - /loss@loss: reconstruction
  - /data@data: coco
  - _self_

trainer:
  max_epochs: 10
