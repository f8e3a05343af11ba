_target_: probes.Cued
