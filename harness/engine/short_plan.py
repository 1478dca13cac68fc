"""The order of cases in a run that is too short to go round the families many times."""

import itertools
from collections.abc import Iterator, Sequence

from subspec.properties.core.families import Family, Recipe, fixed_recipes, weight_of

CHANCY = (
    *("near ties", "mostly zero", "rank deficient", "distant classes", "labels", "lopsided", "oblique ties"),
    *("dependent columns", "weak direction", "mixed units", "tiny scale", "huge scale", "call sequences"),
    *("refit", "constant column", "labels", "lopsided", "dependent columns", "constant column"),
    *("call sequences", "oblique ties", "one new row", "exact ties", "exact ties", "rank deficient"),
    *("graded", "memory order", "memory order", "float32", "float32", "large offset", "large offset"),
)
"""The families whose faults show on only some of their cases, each named once for each further try."""


def short_recipes(families: Sequence[Family]) -> Iterator[Recipe]:
    """One round of all the families, more tries of the chancy ones, and then further rounds for ever."""
    rounds = fixed_recipes(families)
    yield from itertools.islice(rounds, weight_of(families))
    turns = {family.name: itertools.count(family.weight) for family in families}
    early = [Recipe.of_turn(name, next(turns[name])) for name in CHANCY if name in turns]
    yield from early
    yield from (recipe for recipe in rounds if recipe not in early)
