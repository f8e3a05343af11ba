# @package _global_
# Table 10, row II: the halved sum of the features replaces DMAF. Nothing is left to train, so the run only evaluates.
defaults:
  - stage2_msrs
  - _self_

model:
  settings:
    rule: add
