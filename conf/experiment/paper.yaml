# @package _global_
# The Mamba paper from scratch: both stages with Table 6's settings, then the three test sets.
defaults:
  - stage2_msrs
  - override /pretrain: coco
  - _self_

evaluate:
  datasets: [msrs, tno, roadscene]
