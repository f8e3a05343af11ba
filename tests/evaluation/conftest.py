import csv

import cv2
import numpy as np
import pytest
from PIL import Image

PERSON = np.s_[14:34, 20:30]


def _write_pairs(root, names, shape=(48, 64)):
    """Textured scenes in the layout of MSRS. A person of 200 stands on an infrared ground of 40, unseen in colour."""
    for number, name in enumerate(names):
        rng = np.random.default_rng(number)
        vis = cv2.GaussianBlur(rng.integers(40, 200, (*shape, 3), np.uint8), (0, 0), 0.6)
        ir = rng.integers(36, 45, shape, np.uint8)
        mask = np.zeros(shape, np.uint8)
        ir[PERSON], mask[PERSON] = 200, 2
        for folder, pixels in (("ir", ir), ("vi", vis), ("Segmentation_labels", mask)):
            path = root / folder / f"{name}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(path)
    return root


@pytest.fixture(scope="session")
def write_pairs():
    return _write_pairs


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return read
