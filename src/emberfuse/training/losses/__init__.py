"""Differentiable losses on (B, 1, H, W) batches in [0, 1]. They are never reported as scores."""
