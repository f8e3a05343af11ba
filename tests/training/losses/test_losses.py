import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.metrics import structural_similarity

from emberfuse.metrics import score_planes
from emberfuse.training.losses import guards, paper, stand_ins
from emberfuse.training.losses.weighted import WeightedLoss

TERMS = [
    *(paper.ssim, paper.intensity, paper.texture),
    *(stand_ins.edges, stand_ins.correlation, stand_ins.fidelity, stand_ins.exactness),
    *(guards.own_detail, guards.warmth, guards.invention, guards.halo, guards.shadows, guards.overflow),
]


def scene(seed):
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(96, 96)), 1.5)
    return np.rint(128 + 30 * smooth / smooth.std()).clip(0, 255) / 255


def batches(*planes):
    return [torch.tensor(plane, dtype=torch.float32)[None, None] for plane in planes]


IR, VIS = scene(1), scene(2)
FUSED = np.rint(255 * (0.7 * np.maximum(IR, VIS) + 0.3 * VIS)) / 255


def test_ssim_is_the_mean_of_scikit_images():
    options = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False, "data_range": 1}
    expected = 1 - np.mean([structural_similarity(FUSED, source, **options) for source in (IR, VIS)])
    assert paper.ssim(*batches(FUSED, IR, VIS)).item() == pytest.approx(expected, abs=1e-4)


def test_texture_uses_the_unscaled_sobel():
    def strength(plane):
        return sum(np.abs(ndimage.sobel(plane, axis, mode="nearest")) for axis in (0, 1))

    expected = np.abs(strength(FUSED) - np.maximum(strength(IR), strength(VIS))).mean()
    assert paper.texture(*batches(FUSED, IR, VIS)).item() == pytest.approx(expected, rel=1e-4)


def test_pixel_and_intensity_on_flat_pictures():
    dark, grey, light = (torch.full((2, 1, 4, 4), value) for value in (0.0, 0.25, 1.0))
    assert paper.pixel(grey, dark) == 1
    assert paper.intensity(grey, dark, light) == 0.75


@pytest.mark.parametrize(
    ("term", "key", "as_score"),
    [
        (stand_ins.edges, "Qabf", lambda loss: 1 - loss),
        (stand_ins.fidelity, "VIF", lambda loss: 1 - loss),
        (stand_ins.correlation, "SCD", lambda loss: 2 - loss**0.5),
    ],
)
def test_a_stand_in_is_near_its_score(term, key, as_score):
    score = score_planes(*(np.rint(plane * 255).astype(np.uint8) for plane in (IR, VIS, FUSED)), [key])[key]
    assert as_score(term(*batches(FUSED, IR, VIS)).item()) == pytest.approx(score, abs=0.07)


def test_a_trace_of_a_source_does_not_satisfy_the_correlation():
    assert stand_ins.correlation(*batches(IR + 0.01 * VIS, IR, VIS)) > 1
    assert stand_ins.correlation(*batches(IR + VIS - 0.5, IR, VIS)) < 0.01


def test_warmth_misses_a_person_that_the_maximum_hides():
    ir, wall = np.full((96, 96), 0.1), np.full((96, 96), 0.6)
    ir[40:60, 44:52] = 0.4
    assert guards.warmth(*batches(np.maximum(ir, wall), ir, wall)) > 0.9
    assert guards.warmth(*batches(wall + ir - 0.1, ir, wall)) < 0.01


def test_own_detail_misses_lettering_that_a_copy_of_the_infrared_drops():
    ir, vis = IR.copy(), np.full((96, 96), 0.5)
    ir[:, 48:], vis[40:56, 60:80:6] = 0.5, 0.7
    assert guards.own_detail(*batches(ir, ir, vis)) > 0.35
    assert guards.own_detail(*batches(ir + vis - 0.5, ir, vis)) < 0.01


def test_invention_sees_reversed_and_amplified_edges_but_not_a_blend():
    flat = np.full_like(IR, 0.5)
    assert guards.invention(*batches((IR + VIS) / 2, IR, VIS)) < 1e-4
    assert guards.invention(*batches(1 - IR, IR, flat)) > 0.5
    assert guards.invention(*batches(2 * IR - 0.5, IR, flat)) > 0.5


def test_a_halo_counts_more_on_a_flat_sky_than_on_texture():
    ir, sky = np.full((96, 96), 0.1), np.full((96, 96), 0.5)
    ir[40:56, 40:56] = 0.9
    glow = 0.3 * ndimage.gaussian_filter(ir - 0.1, 8)
    on_sky, on_texture = (guards.halo(*batches(np.maximum(ir, vis - glow), ir, vis)) for vis in (sky, VIS))
    assert guards.halo(*batches(np.maximum(ir, sky), ir, sky)) == 0
    assert on_sky > 5 * on_texture


def test_shadows_minds_a_dimmed_night_sky_but_not_a_dimmed_glare():
    black, night, glare = (np.full((16, 16), level) for level in (0, 0.06, 0.9))
    assert guards.shadows(*batches(night - 0.05, black, night)) > 0.4
    assert guards.shadows(*batches(night + 0.05, black, night)) == 0
    assert guards.shadows(*batches(glare - 0.3, black, glare)) == 0


def test_overflow_counts_only_what_is_cut():
    assert guards.overflow(torch.tensor([-0.5, 0.0, 1.0, 1.5])) == 0.25


@pytest.mark.parametrize("term", TERMS)
@given(levels=st.lists(st.sampled_from([0.0, 0.5, 1.0]), min_size=3, max_size=3), side=st.sampled_from([16, 48]))
def test_flat_and_small_pictures_give_finite_values_and_gradients(term, levels, side):
    fused, ir, vis = (torch.full((1, 1, side, side), level) for level in levels)
    value = term(fused.requires_grad_(), ir, vis)
    assert value.isfinite()
    assert torch.autograd.grad(value, fused)[0].isfinite().all()


def test_terms_are_weighed_and_an_unweighted_one_is_never_run():
    terms = {"sum": lambda output: output.sum(), "mean": "torch:mean", "broken": lambda output: 1 / 0}
    values = WeightedLoss(terms, {"sum": 2, "mean": 10, "broken": 0})(torch.tensor([1.0, 3.0]))
    assert values == {"sum": 4, "mean": 2, "loss": 28}
    with pytest.raises(ValueError, match="No loss term is called summ"):
        WeightedLoss(terms, {"summ": 1})
