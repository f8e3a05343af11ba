"""Layouts, hold-outs, crops and mixes."""

import av
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from emberfuse.errors import InputError
from emberfuse.evaluation.datasets import list_pairs, list_photographs
from emberfuse.training.data import cache
from emberfuse.training.data.crops import random_crop
from emberfuse.training.data.holdout import hold_out
from emberfuse.training.data.pairs import MixModule, PairModule
from emberfuse.training.data.photographs import PhotographModule


def loaded(module):
    module.load()
    return module


def write_flat_pairs(ir, vis, levels, shape=(32, 32)):
    """Pairs that can be told apart by their one grey level."""
    for folder in (ir, vis):
        folder.mkdir(parents=True)
        for level in levels:
            Image.new("L", shape, level).save(folder / f"{level}.png")


def level(sample):
    return round(float(sample["vis"].mean()) * 255)


@pytest.mark.parametrize(
    ("name", "split", "ir", "vis"),
    [
        ("msrs", "train", "train/ir", "train/vi"),
        ("msrs", "test", "test/ir", "test/vi"),
        ("tno", "test", "ir", "vi"),
        ("llvip", "train", "infrared/train", "visible/train"),
        ("llvip", "test", "infrared/test", "visible/test"),
        ("m3fd", "test", "Ir", "Vis"),
        ("roadscene", "train", "cropinfrared", "crop_LR_visible"),
    ],
)
def test_the_layouts_of_the_full_downloads_are_read(tmp_path, name, split, ir, vis):
    write_flat_pairs(tmp_path / ir, tmp_path / vis, [10, 2])
    (tmp_path / ir / "Thumbs.db").write_text("stray")
    pairs = list_pairs(name, tmp_path, split)
    assert [(pair.ir, pair.vis) for pair in pairs] == [
        (tmp_path / ir / f"{n}.png", tmp_path / vis / f"{n}.png") for n in (2, 10)
    ]


def test_masks_are_found_by_name(tmp_path):
    write_flat_pairs(tmp_path / "test/ir", tmp_path / "test/vi", [1, 2])
    write_flat_pairs(tmp_path / "test/Segmentation_labels", tmp_path / "other", [2])
    assert [pair.mask for pair in list_pairs("msrs", tmp_path)] == [None, tmp_path / "test/Segmentation_labels/2.png"]


def test_roadscene_keeps_its_test_pairs_out_of_training(data_root):
    names = {
        split: [pair.name for pair in list_pairs("roadscene", data_root / "roadscene", split)]
        for split in ("train", "test")
    }
    assert names == {"train": ["FLIR_90001", "FLIR_90002", "FLIR_90003"], "test": ["FLIR_00211", "FLIR_00977"]}


def test_the_real_sets_have_their_known_sizes(shared_data):
    counts = {("msrs", "train"): 1083, ("roadscene", "train"): 171, ("roadscene", "test"): 50, ("tno", "test"): 42}
    assert {key: len(list_pairs(key[0], shared_data / key[0], key[1])) for key in counts} == counts
    assert len(list_photographs("coco", shared_data / "coco")) >= 80


def test_a_file_with_no_partner_is_refused(tmp_path):
    write_flat_pairs(tmp_path / "ir", tmp_path / "vis", [1, 2, 3])
    (tmp_path / "vis/2.png").unlink()
    with pytest.raises(InputError, match=r"2\.png: has no partner"):
        PairModule(name="folder", ir=tmp_path / "ir", vis=tmp_path / "vis").load()


@pytest.mark.parametrize(("count", "held_out"), [(2, 1), (171, 9), (1083, 32)])
def test_a_twentieth_is_held_out(count, held_out):
    training, validation = hold_out(range(count))
    assert len(validation) == held_out
    assert sorted(training + validation) == list(range(count))


def test_an_epoch_shows_each_training_pair_once_and_no_validation_pair(tmp_path):
    write_flat_pairs(tmp_path / "ir", tmp_path / "vis", range(40))
    first, second = (loaded(PairModule(seed=seed, name="folder", ir="ir", vis="vis")) for seed in (0, 1))
    held_out = [level(sample) for sample in first.validation_samples()]
    epochs = [[level(first.sample(number)) for number in range(start, start + 38)] for start in (0, 38)]
    assert sorted(epochs[0] + held_out) == sorted(epochs[1] + held_out) == list(range(40))
    assert epochs[0] != epochs[1]
    assert [level(sample) for sample in second.validation_samples()] == held_out


def test_clips_hold_out_their_end_and_never_use_the_test_clip(tmp_path):
    for folder in ("ir", "vi"):
        (tmp_path / folder).mkdir()
        for stem, levels in {"0117_1605": range(0, 200, 10), "0111_1716": [250] * 5}.items():
            with av.open(tmp_path / folder / f"{stem}.mp4", "w") as clip:
                stream = clip.add_stream("libx264", 10, {"qp": "0"}, width=32, height=32)
                for value in levels:
                    clip.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((32, 32, 3), value, np.uint8), "rgb24")))
                clip.mux(stream.encode())
    module = loaded(PairModule(name="m3svd", root=tmp_path))
    assert sorted(round(level(module.sample(n)) / 10) for n in range(module.epoch_size)) == list(range(17))
    assert [round(level(sample) / 10) for sample in module.validation_samples()] == [18, 19]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(16, 90), st.integers(16, 90), st.sampled_from([None, (0.5, 3)]), st.integers(0, 99))
def test_a_crop_shows_one_view_of_both_planes(height, width, zoom, seed):
    rng = np.random.default_rng(seed)
    plane = rng.integers(0, 256, (height, width), np.uint8)
    first, second = random_crop([plane, 255 - plane], 32, zoom, rng)
    assert (first.shape, first.dtype) == ((32, 32), np.float32)
    np.testing.assert_allclose(first + second, 1, atol=1.01 / 255)


@pytest.mark.parametrize(("zoom", "slope"), [(None, 2), ((2, 2), 1), ((0.5, 0.5), 4)])
def test_zoom_enlarges_the_crop(zoom, slope):
    ramp = np.tile(np.arange(0, 256, 2, dtype=np.uint8), (128, 1))
    (crop,) = random_crop([ramp], 32, zoom, np.random.default_rng(0))
    assert 255 * (crop[0, 26] - crop[0, 6]) == pytest.approx(20 * slope, abs=1)


def test_a_mix_follows_its_weights_and_each_source_keeps_its_own_augment(tmp_path):
    write_flat_pairs(tmp_path / "msrs/train/ir", tmp_path / "msrs/train/vi", range(1, 9))
    write_flat_pairs(tmp_path / "ir", tmp_path / "vis", [100, 101])
    own = {"ir": "ir", "vis": "vis", "weight": 3, "augment": lambda ir, vis, rng: (ir, vis * 2)}
    module = loaded(MixModule({"msrs": None, "own": own, "llvip": {"weight": 0}}, tmp_path, crop=16))
    levels = np.array([level(module.sample(number)) for number in range(400)])
    assert np.all((levels < 10) | (levels >= 200))
    assert np.mean(levels >= 200) == pytest.approx(0.75, abs=0.06)
    assert module.trained_on == ("msrs", "own")
    assert len(module.validation_samples()) == 2


def test_raw_counts_and_a_smaller_infrared_are_prepared_as_for_fusing(tmp_path):
    write_flat_pairs(tmp_path / "unused", tmp_path / "vis", [1, 2], (64, 48))
    (tmp_path / "ir").mkdir()
    for stem in (1, 2):
        tifffile.imwrite(tmp_path / f"ir/{stem}.tif", np.linspace(7900, 8400, 24 * 32).reshape(24, 32).astype("u2"))
    ir = loaded(PairModule(name="folder", ir="ir", vis="vis")).sample(0)["ir"]
    assert ir.shape == (48, 64)
    assert np.ptp(ir) > 0.8


def test_photographs_are_squeezed_to_the_papers_size(data_root):
    module = loaded(PhotographModule("coco", data_root / "coco", size=256, limit=4))
    assert module.epoch_size == 3
    assert module.sample(0)["image"].shape == module.validation_samples()[0]["image"].shape == (256, 256)


def test_the_cache_decodes_once_and_stops_growing_at_its_budget(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET_BYTES", 200)
    reads = []
    decoded = cache.Decoded("abc", lambda item: reads.append(item) or (np.zeros(100, np.uint8),))
    for index in (0, 1, 2, 0, 1, 2):
        decoded[index]
    assert reads == ["a", "b", "c", "c"]


def test_whole_pictures_of_different_sizes_ask_for_a_crop(train, write_pairs, tmp_path):
    write_pairs(tmp_path / "ir", tmp_path / "vis", "ab")
    write_pairs(tmp_path / "ir", tmp_path / "vis", "cd", shape=(64, 64))
    run = train("experiment=tiny data=folder data.ir=ir data.vis=vis data.crop=null", status=None)
    run.assert_refused("data.crop", status=2)
