"""Hydra config groups, installed as `emberfuse.conf`."""
