from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """Nothing could be judged. The message names the cause, and the command exits with 2."""


class Refused(Exception):
    """Raised by an implementation for an input that it does not accept. Any class of this name will do."""


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    known = list(known)
    nearest = get_close_matches(name, known, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(known)}."
    return UsageError(f"unknown {what} {name!r}. {hint}")
