# @package _global_
# Stage 2 over a grid of loss weights around the paper's 2, 2 and 5. Only their ratios matter to Adam, so the
# intensity's stays fixed. Choose by the val/ columns of each job's metrics.csv: no test pair is scored.
defaults:
  - stage2_msrs
  - _self_

evaluate:
  datasets: []

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      loss.weights.ssim: 0.5,2,8
      loss.weights.texture: 1,5,20
