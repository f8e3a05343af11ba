import multiprocessing

import numpy as np
import pytest
import torch
from torch import distributed

from emberfuse.metrics import score_planes
from emberfuse.training.metric_adapter import FusionScores

KEYS = ["SD", "MI", "VIF", "Qabf"]
PLANES = np.random.default_rng(0).integers(0, 256, (3, 5, 1, 44, 48), np.uint8)
BATCHES = torch.from_numpy(PLANES) / 255


def expected_means():
    scores = [score_planes(*PLANES[:, index, 0], KEYS) for index in range(5)]
    return {key: np.mean([pair[key] for pair in scores]) for key in KEYS}


def computed(metric):
    return {key: float(value) for key, value in metric.compute().items()}


def test_uneven_batches_give_the_mean_over_pairs_after_rounding_to_8_bits():
    metric = FusionScores(KEYS)
    metric.update(*BATCHES[:, :1] - 0.4 / 255)
    metric.update(*BATCHES[:, 1:] + 0.4 / 255)
    assert computed(metric) == pytest.approx(expected_means(), rel=1e-5)


def test_an_undefined_value_is_left_out_of_its_mean():
    metric = FusionScores(["VIF"])
    metric.update(*BATCHES[..., :8, :8])
    assert metric.compute()["VIF"].isnan()
    metric.update(*BATCHES)
    assert computed(metric)["VIF"] == pytest.approx(expected_means()["VIF"], rel=1e-5)


def score_share(rank, meeting, results):
    torch.set_num_threads(1)
    distributed.init_process_group("gloo", meeting.as_uri(), rank=rank, world_size=2)
    metric = FusionScores(KEYS)
    metric.update(*(BATCHES[:, :1], BATCHES[:, 1:])[rank])
    results.put(computed(metric))
    distributed.destroy_process_group()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_two_processes_with_uneven_shares_both_get_the_whole_mean(tmp_path):
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    workers = [
        context.Process(target=score_share, args=(rank, tmp_path / "meeting", results), daemon=True) for rank in (0, 1)
    ]
    for worker in workers:
        worker.start()
    for _ in workers:
        assert results.get(timeout=60) == pytest.approx(expected_means(), rel=1e-5)
    for worker in workers:
        worker.join()
