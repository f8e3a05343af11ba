"""A loss is a weighted sum of named terms, so that a config can reweigh, drop or add one."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name

from torch import Tensor


class WeightedLoss:
    """`terms` gives each name's function, or its `module:name`; `weights` gives the names that count."""

    def __init__(self, terms: Mapping[str, str | Callable[..., Tensor]], weights: Mapping[str, float]) -> None:
        if unknown := set(weights) - set(terms):
            raise ValueError(f"No loss term is called {', '.join(sorted(unknown))}; there are {', '.join(terms)}")
        self.weights = {name: weight for name, weight in weights.items() if weight != 0}
        self.terms = {name: resolve_name(term) if isinstance(term, str) else term for name, term in terms.items()}

    def __call__(self, output: Tensor, *sources: Tensor) -> dict[str, Tensor]:
        """Each term unweighted, and their weighted sum as `loss`."""
        values = {name: self.terms[name](output, *sources) for name in self.weights}
        return values | {
            "loss": sum((values[name] * weight for name, weight in self.weights.items()), output.new_zeros(()))
        }
