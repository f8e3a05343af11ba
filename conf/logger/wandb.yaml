# Keywords of wandb.init. The local CSV files and pictures are written too.
wandb:
  project: emberfuse
  entity: null
  name: null
  # A sweep's folder, so its jobs form one group.
  group: ${hydra:sweep.dir}
  # null is online when you are logged in and the server answers, and otherwise offline.
  mode: null
