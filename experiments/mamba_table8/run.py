"""The Mamba paper's Table 8: the mean of TNO and RoadScene."""

from pathlib import Path

import numpy as np

from experiments.mamba_tables import Figures, Goal, publish, read_arguments, score

PRINTED: Figures = {
    "IFCNN": (6.5946, 31.402, 7.2917, 1.6544, 1.7135, 0.5852, 0.483, 0.4258),
    "U2Fusion": (6.5208, 27.1557, 6.4177, 1.2312, 1.7328, 0.5468, 0.4221, 0.5017),
    "RCGAN": (6.4169, 26.4547, 4.9966, 1.485, 1.5423, 0.5404, 0.4177, 0.4385),
    "MFEIF": (6.5388, 30.5476, 4.0907, 1.8147, 1.7716, 0.6194, 0.4073, 0.5051),
    "SwinFusion": (6.6812, 37.8414, 6.3565, 2.2236, 1.7496, 0.6589, 0.4963, 0.5064),
    "The paper's network": (7.1021, 40.4312, 7.7482, 2.0288, 1.7142, 0.5716, 0.4599, 0.5093),
}
GOALS = [
    Goal("mamba", "target", {"Qabf": 0.46, "VIF": 0.57, "SCD": 1.60}),
    Goal("mamba", "aim", {"SCD": 1.71}),
    Goal("lite", "target", {"Qabf": 0.55, "VIF": 0.82, "SCD": 1.70}, "tno"),
    Goal("lite", "target", {"Qabf": 0.63, "VIF": 0.82, "SCD": 1.70}, "roadscene"),
]


def main() -> None:
    arguments = read_arguments(__doc__)
    tables, by_set = zip(
        *(score(data, arguments.methods, arguments.limit) for data in ("tno", "roadscene")), strict=True
    )
    ours: Figures = {method: np.mean([figures[method] for figures in by_set], axis=0) for method in arguments.methods}
    publish(Path(__file__).parent, PRINTED, ours, tables, GOALS)


if __name__ == "__main__":
    main()
