import numpy as np
import pytest

from emberfuse.errors import InputError
from emberfuse.metrics import region_contrasts, target_contrast


def planes(*people):
    """An infrared, a fused plane and a mask, from (box, infrared level, fused level) on a ground of 50."""
    ir, fused, mask = np.full((80, 120), 50, np.uint8), np.full((80, 120), 50, np.uint8), np.zeros((80, 120), bool)
    for box, warmth, shown in people:
        ir[box], fused[box], mask[box] = warmth, shown, True
    return ir, fused, mask


def test_each_person_counts_once_and_is_no_part_of_a_neighbours_surround():
    picture = planes((np.s_[:10, :10], 150, 75), (np.s_[:40, 12:40], 250, 200))
    assert region_contrasts(*picture) == [0.25, 0.75]
    assert target_contrast(*picture) == 0.5


@pytest.mark.parametrize(("shown", "expected"), [(255, 1), (0, 0)])
def test_the_share_is_clipped(shown, expected):
    assert target_contrast(*planes((np.s_[20:40, 20:40], 100, shown))) == expected


@pytest.mark.parametrize("person", [(np.s_[:9, :11], 200, 200), (np.s_[:20, :20], 59, 59), (np.s_[:], 200, 200)])
def test_small_cold_and_all_covering_regions_do_not_count(person):
    assert target_contrast(*planes(person)) is None


def test_the_surround_reaches_ten_pixels():
    ir, fused, mask = planes((np.s_[30:40, 30:40], 150, 150))
    fused[:, 50:] = 255
    assert target_contrast(ir, fused, mask) == 1
    fused[:, 49] = 210
    assert target_contrast(ir, fused, mask) == pytest.approx(1 - 160 * 30 / 800 / 100)


def test_a_mask_of_another_size_is_refused():
    ir, fused, mask = planes()
    with pytest.raises(InputError, match="mask"):
        target_contrast(ir, fused, mask[1:])
