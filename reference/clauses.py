"""The link from a reference function to the clauses that it serves."""

from collections.abc import Callable
from typing import TypeVar

Definition = TypeVar("Definition")


def implements(*clause_ids: str) -> Callable[[Definition], Definition]:
    """A label with no effect at run time: `subspec explain` reads it from the source."""
    return lambda definition: definition
