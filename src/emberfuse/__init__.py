"""Fuse a thermal infrared and a visible image into one picture."""
