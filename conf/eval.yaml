# python -m src.eval -m method=mamba,max data=msrs,tno
defaults:
  - _self_
  - data: msrs
  - logger: local
  - override hydra/job_logging: plain

# A method's name, a weights file, a run's folder, or a folder of pictures that another tool fused.
# null takes the method that `weights` were saved for, or else the default one.
method: null
# The row's name. Weights, or folders, that are given one label count as seeds of one method.
label: null

split: test
limit: null # the most pairs, evenly spread
metrics: null # such as [VIF,Qabf]; null is all
save_pictures: true
# Across resolutions: the infrared is made smaller by this factor, and `upscaler` brings it back.
shrink: 1

# Fields of emberfuse.Options. Add any other with a plus sign: +black_hot=true.
weights: null
upscaler: null
device: cpu
threads: null

run_dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}

hydra:
  run:
    dir: ${run_dir}
  sweep:
    dir: ${run_dir}
  callbacks:
    show_tables:
      _target_: emberfuse.training.evaluate.ShowTables
