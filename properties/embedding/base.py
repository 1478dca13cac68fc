"""How a related method draws its options, and keeps to those that an implementation's settings fix."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from subspec.properties import changes as shared_changes
from subspec.properties.case import Case, Result
from subspec.properties.changes import changes_in
from subspec.properties.conventions import PRECISION, REFUSES, SIGN, TOLERANCE
from subspec.properties.embedding import changes
from subspec.properties.embedding.families import BEYOND, Rows
from subspec.properties.embedding.fit import GRADED, EmbeddingFit
from subspec.properties.embedding.geometry import Geometry, Neighbours
from subspec.properties.embedding.options import Option, Options
from subspec.properties.families import Builder, Draw, Family, Recipe
from subspec.properties.measure import EPSILON, growth
from subspec.properties.method import Method, Trial

COMMON = (PRECISION, REFUSES, TOLERANCE, SIGN)
MOST_ROWS = 2000
"""The oracles decompose n×n matrices."""
DRAWS = 6
"""Tries at a connected graph, when settings fix the neighbour count."""


class EmbeddingMethod(Method):
    Fit: ClassVar[type[EmbeddingFit]]
    options: ClassVar[Sequence[Option]]
    foreign: ClassVar[Mapping[str, tuple[Any, ...]]] = {}
    """Settings that would pose another problem, with the values at which they do not."""
    ladder: ClassVar[Sequence[int]] = (101, 211, 401)
    directed: ClassVar[bool] = False
    """Whether the graph must be connected along the edges' own directions."""
    counts_self: ClassVar[bool] = False
    """Whether a row may count among its own neighbours."""
    default_cases = 300
    changes = tuple(c for c in changes_in(changes, shared_changes) if c is not shared_changes.sparse)

    def __init_subclass__(cls) -> None:
        cls.option_names = [option.name for option in getattr(cls, "options", ())]

    def __init__(self, pinned: Options | None = None, absent: frozenset[str] = frozenset()):
        self.pinned, self.absent = dict(pinned or {}), absent
        self.rows = Rows(self.pinned.get("n_neighbors", 0))
        self.families = self.input_families()
        self.ladders = {"many rows": [self.sized(n) for n in self.ladder]}

    @abstractmethod
    def input_families(self) -> Sequence[Family]: ...

    def sized(self, n: int) -> Builder:
        return self.rows.sized(n, 3)

    def under(self, settings: Mapping[str, Any], takes: Callable[[str], bool]) -> Self:
        if "n_components" in settings or "k" in settings:
            raise ValueError("each case chooses the number of components, so no setting may")
        for name, harmless in self.foreign.items():
            if settings.get(name, harmless[0]) not in harmless:
                raise ValueError(f"{name}={settings[name]} poses a problem that no clause describes")
        pinned = {name: value for name, value in settings.items() if name in self.option_names}
        self._require_valid(pinned)
        absent = [option for option in self.options if not takes(option.name)]
        assumed = {option.name: option.values[0] for option in absent if option.optional}
        for option in absent:
            if not option.optional and option.matters(assumed | pinned):
                raise ValueError(
                    f"it takes no {option.name!r}, which the cases choose. Add the parameter;"
                    f" --set {option.name}=VALUE then holds it to one value"
                )
        return type(self)(pinned, frozenset(option.name for option in absent))

    def _require_valid(self, options: Options) -> None:
        for option in self.options:
            if option.name in options and not option.allows(options[option.name]):
                raise ValueError(f"{option.name} must be {option.allowed}, not {options[option.name]!r}")

    def checked_options(self, options: Options) -> Options:
        super().checked_options(options)
        self._require_valid(options)
        assumed = {option.name: option.values[0] for option in self.options if option.optional}
        for option in self.options if options else ():
            if option.name not in {*assumed, *options} and option.matters({**assumed, **options}):
                raise ValueError(f"the options lack {option.name!r}")
        return options

    def _held(self, case: Case, options: Options | None = None) -> Case:
        """With the options that the implementation will really use."""
        options = {**case.options, **(options or {}), **self.pinned}
        return case.but(options={name: value for name, value in options.items() if name not in self.absent})

    def _with_options(self, case: Case, pick: Callable[[Option], Any]) -> Case:
        for option in self.options:
            if option.name not in case.options:
                value = pick(option)
                case = self._held(case, {option.name: value * option.unit(case) if option.unit else value})
        return case

    def judge(self, case: Case, *arguments: Any, **keywords: Any) -> Trial:
        return super().judge(self._held(case), *arguments, **keywords)

    def most_components(self, case: Case) -> int:
        return case.n - 1

    def mended(self, case: Case) -> Case | None:
        if case.n < 2 or case.d < 1:
            return None
        with np.errstate(all="ignore"):
            suited = {o.name: o.suited(case) for o in self.options if o.name in case.options}
        if "n_neighbors" in suited:
            suited["n_neighbors"] = min(suited["n_neighbors"], case.n - 1)
        return super().mended(self._held(case, suited))

    def case_from(self, X: Any, y: Any = None, k: int | None = None) -> Case:
        if len(X) > MOST_ROWS:
            raise ValueError(f"X has {len(X):,} rows, and the limit for {self.name} is {MOST_ROWS:,}")
        with np.errstate(all="ignore"):
            case = self._with_options(super().case_from(X, y, 1), lambda option: option.values[0])
            case = self._connected(case.but(new=None if self.directed else case.new), self._eps(case))[0]
        return case.but(k=k or max(1, min(2, self.most_components(case))))

    def probes(self) -> Sequence[Case]:
        """One for each value of the first option, such as the kernel."""
        recipes = [Recipe("probe", turn, 10, 0) for turn in range(3)]
        return [self.built(self.probe, recipe, "float64", 0) for recipe in recipes]

    def probe(self, draw: Draw) -> Case:
        rows = draw.rng.integers(-30, 70, (self.rows.least + 16 + draw.turn, 3)) / 16
        return Case(rows[:-3], 2, new=rows[-3:])

    def built(self, build: Builder, recipe: Recipe, precision: str, seed: int) -> Case:
        def complete(draw: Draw) -> Case:
            def pick(option: Option) -> Any:
                # The first option matters most, so no value of it is left to luck.
                return (draw.variant if option is self.options[0] else draw.choice)(*option.values)

            for _ in range(DRAWS):
                case = self._with_options(build(draw), pick)
                eps = EPSILON[precision] if precision == "float32" else self._eps(case)
                case, connected = self._connected(self._untied(case, eps), eps)
                if connected:
                    break
            case = self.mended(case) or case
            return case if recipe.family == BEYOND else self._within_spectrum(case, precision)

        with np.errstate(all="ignore"):
            return super().built(complete, recipe, precision, seed)

    @staticmethod
    def _eps(case: Case) -> float:
        return EPSILON["float32" if case.X.dtype == np.float32 else "float64"]

    def _graphs(self, case: Case, eps: float) -> list[Neighbours]:
        """Under each way of counting, sparsest first. None for a case without neighbours."""
        if "n_neighbors" not in case.options or case.options.get("affinity") == "rbf":
            return []
        geometry, count = Geometry(case, growth(eps, case.n, case.d)), case.options["n_neighbors"]
        return [Neighbours(geometry, each) for each in range(count - self.counts_self, count + 1)]

    def _with_count(self, case: Case, count: int) -> Case:
        return self._held(case, {"n_neighbors": min(count, case.n - 1)})

    def _untied(self, case: Case, eps: float) -> Case:
        """Without the rows whose neighbours tie, as long as enough remain."""
        while "n_neighbors" in case.options and case.n > max(4, self.rows.least + 1):
            case = self._with_count(case, max(case.options["n_neighbors"], 1 + self.counts_self))
            tied = [
                row for graph in self._graphs(case, eps) for row in np.flatnonzero(~graph.certain[: case.n])
            ]
            if not tied or len(set(tied)) == case.n:
                break
            case = case.keeping_rows(np.delete(np.arange(case.n), tied[::2][: case.n // 4]))
        return case

    def _connected(self, case: Case, eps: float) -> tuple[Case, bool]:
        """With as many more neighbours as it takes, and whether that was enough."""
        while "n_neighbors" in case.options:
            case = self._with_count(case, count := case.options["n_neighbors"])
            graphs = self._graphs(case, eps)
            if not graphs or (all(graph.unique for graph in graphs) and graphs[0].connected(self.directed)):
                break
            if "n_neighbors" in self.pinned or count >= min(case.n - 1, 32):
                return case, False
            case = self._with_count(case, count + 1)
        return case, True

    def _within_spectrum(self, case: Case, precision: str) -> Case:
        if not self.Fit.Problem.largest_first:
            return case
        theta = self.Fit(case, Result(), {**self.defaults, "precision": precision}).theta
        k = max(1, int(np.count_nonzero(theta > 2 * GRADED * theta[:1])))
        return self.mended(case.but(k=k)) or case
