"""What the command line says on standard error, and its exit status."""

import logging
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any, TypeVar

import click

from emberfuse.errors import EmberfuseError, UsageError

SOME_FAILED = 1
WRONG_CALL = 2
INTERRUPTED = 130

Item = TypeVar("Item")


class OneLineErrors(click.Group):
    """A group whose commands end in one line, not a traceback, on anything that a user can mend."""

    def invoke(self, ctx: click.Context) -> Any:
        # The readers' own complaints about a damaged file would only repeat our refusal.
        os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
        warnings.filterwarnings("ignore", module=r"PIL\.|flyr\.")
        for reader in ("PIL", "tifffile"):
            logging.getLogger(reader).setLevel(logging.CRITICAL)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (EmberfuseError, OSError) as error:
            say(f"Error: {error}")
            ctx.exit(WRONG_CALL if isinstance(error, UsageError) else SOME_FAILED)
        except MemoryError:
            say("Error: out of memory. Close other programs, or try --threads 1")
            ctx.exit(SOME_FAILED)
        except KeyboardInterrupt:
            say("Interrupted. Finished files are kept, and none is half-written.")
            ctx.exit(INTERRUPTED)


def say(message: str) -> None:
    """Print a line for the user, apart from the results."""
    click.echo(message, err=True)


def progress(items: Iterable[Item], total: int | None = None, unit: str = "pair") -> Iterable[Item]:
    """Show a bar while `items` are consumed. In a log it is redrawn only now and then."""
    from tqdm import tqdm

    if sys.stderr.isatty():
        return tqdm(items, total=total, unit=unit, leave=False)
    return tqdm(items, total=total, unit=unit, delay=10, mininterval=10, maxinterval=60)


def fail_if_any(problems: Iterable[str]) -> None:
    """List the inputs that were not processed, and exit with status 1 if there are any."""
    lines = [f"Failed: {problem}" for problem in problems]
    if lines:
        say("\n".join(lines))
        raise click.exceptions.Exit(SOME_FAILED)
