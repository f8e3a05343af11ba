"""The usual ways to register two bands. Both are local methods that work coarse to fine, so they need a start."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
import SimpleITK

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import Matrix, centred, scaled_shape, stretch, translation
from emberfuse.prepare.alignment.view import shrink
from experiments.alignment.residual import edge_strength

Register = Callable[[Plane, Plane, Matrix], tuple[float, Matrix]]
"""From a start to how well the method thinks that it did, and the matrix from infrared to visible pixels."""

ONE_START, THREE_STARTS = (0.78,), (0.62, 0.78, 0.93)
"""Shares of the visible width, spread over the range that the pairs are drawn from."""


def best_of(register: Register, shares: Sequence[float], ir: Plane, vis: Plane) -> Matrix:
    starts = (centred(ir.shape, vis.shape, share * vis.shape[1] / ir.shape[1]) for share in shares)
    return max((register(ir, vis, start) for start in starts), key=lambda result: result[0])[1]


def opencv_ecc(ir: Plane, vis: Plane, start: Matrix) -> tuple[float, Matrix]:
    """Enhanced correlation of gradient magnitudes, with an affine transform."""
    correlation, matrix = -1.0, start
    for width in (40, 80, 160):
        small_ir = shrink(ir, scaled_shape(ir.shape, width / ir.shape[1]))
        small_vis = shrink(vis, scaled_shape(vis.shape, width / (start[0, 0] * ir.shape[1])))
        from_ir, to_vis = stretch(small_ir.shape, ir.shape), stretch(vis.shape, small_vis.shape)
        guess = (to_vis @ matrix @ from_ir)[:2].astype(np.float32)
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-5)
        try:
            correlation, found = cv2.findTransformECC(
                *map(edge_strength, (small_ir, small_vis)), guess, cv2.MOTION_AFFINE, stop
            )
        except cv2.error:  # It did not converge at this size, and may at the next.
            continue
        matrix = np.linalg.inv(to_vis) @ np.vstack([found, [0, 0, 1]]) @ np.linalg.inv(from_ir)
    return correlation, matrix


def simpleitk_mutual_information(ir: Plane, vis: Plane, start: Matrix) -> tuple[float, Matrix]:
    """Mattes mutual information, with a similarity transform."""
    fixed, moving = SimpleITK.GetImageFromArray(ir), SimpleITK.GetImageFromArray(vis)
    fixed.SetSpacing(np.diag(start)[:2].tolist())
    fixed.SetOrigin(start[:2, 2].tolist())
    centre = (np.array(vis.shape[::-1]) - 1) / 2
    transform = SimpleITK.Similarity2DTransform(1, 0, (0, 0), centre.tolist())
    method = SimpleITK.ImageRegistrationMethod()
    method.SetMetricAsMattesMutualInformation(32)
    method.SetMetricSamplingStrategy(method.RANDOM)
    method.SetMetricSamplingPercentagePerLevel([1, 0.5, 0.25], seed=1)
    method.SetInterpolator(SimpleITK.sitkLinear)
    method.SetOptimizerAsRegularStepGradientDescent(8, 0.01, 200, relaxationFactor=0.7, gradientMagnitudeTolerance=1e-8)
    method.SetOptimizerScalesFromPhysicalShift()
    method.SetShrinkFactorsPerLevel([4, 2, 1])
    method.SetSmoothingSigmasPerLevel([4, 2, 1])
    method.SetInitialTransform(transform, inPlace=True)
    try:
        method.Execute(fixed, moving)
    except RuntimeError:  # The pictures drifted apart.
        return -np.inf, start
    turn = np.eye(3)
    turn[:2, :2] = np.reshape(transform.GetMatrix(), (2, 2))
    matrix = translation(*(centre + transform.GetTranslation())) @ turn @ translation(*-centre) @ start
    return -method.GetMetricValue(), matrix
