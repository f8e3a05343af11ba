"""Metrics of grey-level histograms, in bits."""

import cv2
import numpy as np

from emberfuse.metrics.grey import Grey


def entropy(ir: Grey, vis: Grey, fused: Grey) -> float:
    """EN: the entropy of the fused plane's 256-bin histogram."""
    return _joint_entropy(fused)


def mutual_information(ir: Grey, vis: Grey, fused: Grey) -> float:
    """MI: MI(A, F) + MI(B, F), from 256×256 joint histograms."""
    fused_entropy = _joint_entropy(fused)
    return sum(_joint_entropy(source) + fused_entropy - _joint_entropy(source, fused) for source in (ir, vis))


def _joint_entropy(*planes: Grey) -> float:
    axes = len(planes)
    counts = cv2.calcHist(planes, range(axes), None, [256] * axes, [0, 256] * axes)
    shares = counts[counts > 0].astype(np.float64) / planes[0].size
    return float(np.sum(shares * np.log2(1 / shares)))
