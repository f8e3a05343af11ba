"""The local logger: one `metrics.csv` that a resumed run carries on. Lightning's own would start it afresh."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lightning.pytorch.loggers import Logger
from lightning.pytorch.utilities import rank_zero_only

from emberfuse.io.safe_write import atomic_write


class CsvLog(Logger):
    """Appends a row for each report, with a column for each value that has been seen."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._columns: list[str] = []

    @property
    def name(self) -> str:
        return "csv"

    @property
    def version(self) -> int:
        return 0

    def log_hyperparams(self, *args: Any, **kwargs: Any) -> None:
        """The run's `config.yaml` holds them already."""

    @rank_zero_only
    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        # A run is one long pass, so Lightning's count of epochs says nothing.
        row = {"step": step, **{name: float(value) for name, value in metrics.items() if name != "epoch"}}
        if not self._columns:
            self._rewrite([earlier for earlier in self._rows() if int(earlier["step"]) < (step or 0)] + [row])
        elif not row.keys() <= set(self._columns):
            self._rewrite([*self._rows(), row])
        else:
            with self.path.open("a", newline="", encoding="utf-8") as file:
                csv.DictWriter(file, self._columns).writerow(row)

    def _rows(self) -> list[dict[str, Any]]:
        if not self.path.exists():
            return []
        with self.path.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def _rewrite(self, rows: list[dict[str, Any]]) -> None:
        self._columns = list(dict.fromkeys(name for row in rows for name in row))
        with atomic_write(self.path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, self._columns)
            writer.writeheader()
            writer.writerows(rows)
