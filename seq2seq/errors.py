"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause, and the commands print it without a traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is none of `known`, with near matches."""
    known = list(dict.fromkeys(known))
    near = [other for other in known if other.endswith("." + name.rpartition(".")[2])]
    near = near or difflib.get_close_matches(name, known, cutoff=0.65)
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    rest = "See --help." if kind == "setting" else f"Choose from: {', '.join(known)}."
    return InputError(f"Unknown {kind} {name!r}.{guess} {rest}")


@contextmanager
def past_hydra() -> Iterator[None]:
    """Hydra adds lines to a job's Exception, and makes a callback's a warning. This gets past."""
    try:
        yield
    except Exception as error:
        raise SystemExit from error


def describe(error: BaseException) -> str:
    """Any error, on one line."""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return kind + " ".join(str(error).split())
