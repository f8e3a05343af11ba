"""Fusion rules and transforms that need no learning."""
