"""The errors that a user can mend. The command line prints each as one line, with no traceback."""

import importlib.util


class EmberfuseError(Exception):
    """A refusal whose message names what arrived, the cause and the remedy."""


class InputError(EmberfuseError, ValueError):
    """A file or an array cannot be used."""


class UsageError(EmberfuseError, ValueError):
    """The call itself is wrong, whatever the inputs hold."""


class MissingExtraError(EmberfuseError, ImportError):
    """The job needs an optional part of the install."""


def require_train_extra(job: str) -> None:
    """Refuse `job` (a phrase such as "Exporting") with the install command, unless PyTorch is installed."""
    if importlib.util.find_spec("torch") is None:
        raise MissingExtraError(f'{job} needs PyTorch. In the emberfuse checkout, run: pip install ".[train]"')
