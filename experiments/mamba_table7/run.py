"""The Mamba paper's Table 7, on MSRS, with target contrast by day and by night."""

from pathlib import Path

from experiments.mamba_tables import Figures, Goal, publish, read_arguments, score

PRINTED: Figures = {
    "IFCNN": (6.18, 26.61, 4.73, 1.73, 1.33, 0.73, 0.54, 0.48),
    "U2Fusion": (5.22, 22.8, 3.57, 1.37, 1.15, 0.51, 0.38, 0.38),
    "RCGAN": (5.90, 23.8, 3.49, 1.60, 1.16, 0.55, 0.40, 0.37),
    "MFEIF": (5.91, 33.58, 3.55, 2.06, 1.50, 0.72, 0.54, 0.34),
    "SwinFusion": (6.62, 42.99, 5.01, 3.30, 1.69, 0.93, 0.66, 0.51),
    "The paper's network": (6.65, 38.98, 5.69, 3.35, 1.50, 0.89, 0.68, 0.48),
}
GOALS = [
    Goal("mamba", "target", {"Qabf": 0.68, "VIF": 0.89, "SCD": 1.50, "MI": 4.83, "EN": 6.60}),
    Goal("mamba", "target: above max", {"SCD": 1.631}),
    Goal("mamba", "aim", {"Qabf": 0.71, "VIF": 1.04, "SCD": 1.70}),
    Goal("lite", "target", {"Qabf": 0.70, "VIF": 1.06, "SCD": 1.75, "TC day": 0.65, "TC night": 0.88}),
    Goal("lite", "aim", {"Qabf": 0.72, "TC day": 0.76}),
]


def main() -> None:
    arguments = read_arguments(__doc__)
    table, ours = score("msrs", arguments.methods, arguments.limit)
    publish(Path(__file__).parent, PRINTED, ours, [table], GOALS)


if __name__ == "__main__":
    main()
