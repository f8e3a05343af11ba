# @package _global_
# Table 10, row I: one Vim block replaces MPMamba, through both stages.
defaults:
  - stage2_msrs
  - override /pretrain: coco
  - _self_

model:
  settings:
    encoder: vim
