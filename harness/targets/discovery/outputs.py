"""Chooses one array for each output, and writes the expression that brings it into the output's shape."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from subspec.properties.core.measure import Array
from subspec.properties.core.method import Method
from subspec.targets.discovery import names
from subspec.targets.discovery.roles import ASIDE, CLASS_MEAN, Role, role_of
from subspec.targets.discovery.surveying import Find, alike, cosines

DIRECTIONS, SCORES = ("components", "scalings"), ("scores", "new_scores")
STANDARD_METHODS = ("transform", "inverse_transform", "predict", "predict_proba")
NEW = r"\bnew\b"
MOST_FIXED = 3
"""Code without a k that gives no more components than this is taken to give always that many."""


def option(key: str, source: str) -> str:
    word = f"{key}={source}"
    is_safe_in_double_quotes = "'" in word and not re.search(r'["$`\\!]', word)
    return f'--read "{word}"' if is_safe_in_double_quotes else f"--read {shlex.quote(word)}"


def bare(source: str) -> str:
    """The source without our conversion to an array."""
    return re.sub(r"^np\.asarray\((.*)\)$", r"\1", source)


@dataclass(frozen=True, eq=False)
class Candidate:
    find: Find
    role: Role

    @property
    def output(self) -> str:
        return self.role.output

    @cached_property
    def _counted_axis(self) -> int:
        """The axis of a matrix that counts components."""
        return 1 - (self.role.axis or 0) if self.output in SCORES else self.role.axis or 0

    def _vectors(self, value: Array) -> Array:
        if self.output in DIRECTIONS + SCORES:
            return np.moveaxis(value, self._counted_axis, 0) if value.ndim == 2 else value.reshape(1, -1)
        return (value.diagonal() if value.ndim == 2 else value).reshape(-1, 1)

    @cached_property
    def vectors(self) -> Array:
        """A row for each component."""
        return self._vectors(self.find.value)

    @property
    def follows_k(self) -> bool:
        return "k" in self.find.axes

    @property
    def count_follows_data(self) -> bool:
        return len(self._vectors(self.find.views.get("steep", self.find.value))) != len(self.vectors)

    def is_kept_when(self, variation: str) -> bool:
        """Whether its first component keeps its direction."""
        after = self._vectors(self.find.views.get(variation, self.find.value))
        return after.shape == self.vectors.shape and bool(cosines(after[:1], self.vectors[:1]).item() > 0.999)

    @cached_property
    def is_sorted(self) -> bool:
        """Whether its components come largest first, by their own values or by the spread along them."""
        data = self.find.data
        if self.output not in DIRECTIONS:
            views = (self.find.value, self.find.views.get("reordered", self.find.value))
            return all((np.diff(self._vectors(v)[:, 0]) <= 1e-6 * np.abs(v).max()).all() for v in views)
        if data.class_count == 1:
            centred = data.X - data.X.mean(axis=0)
            tables = (centred, centred / centred.std(axis=0))
            return any((np.diff((table @ self.vectors.T).var(axis=0)) < 0).all() for table in tables)
        scores = data.X @ self.vectors.T
        within = sum(
            np.var(scores[data.classes == c], axis=0) * np.mean(data.classes == c) for c in set(data.classes)
        )
        return bool((np.diff(scores.var(axis=0) / within) < 1e-6).all())

    def source(self, shape: str, cut: bool, sort: bool = False) -> str:
        """The expression for an output of that shape."""
        source, raw, axis = self.find.source, self.find.raw, self.role.axis
        if len(shape) == 1:
            source += ".diagonal()" if self.find.value.ndim == 2 else ".ravel()" if raw.ndim > 1 else ""
            source = f"np.sort({source})[::-1]" if sort else source
        elif self.find.value.ndim == 1 and raw.ndim == 2:
            source += ".T" if (raw.shape[0] == 1) != (shape[0] == "k") else ""
        elif axis is not None and raw.ndim > 1:
            source += (
                ".squeeze(1)" if raw.ndim == 3 and raw.shape[1] == 1 else ".squeeze(2)" * (raw.ndim == 3)
            )
            source += ".T" if (axis == 1) != (shape == "dk") else ""
        if cut and "k" in shape and self.find.value.ndim >= len(shape):
            source += "[:k]" if shape[0] == "k" else "[:, :k]"
        return source

    def agrees_with(self, chosen: "Candidate") -> bool:
        """Whether it holds the chosen array's components, in any order and at any length."""
        mine, theirs = self.vectors, chosen.vectors
        if self.output in SCORES:
            mine, theirs = (rows - rows.mean(axis=1, keepdims=True) for rows in (mine, theirs))
        if self.output in DIRECTIONS + SCORES:
            fewer, more = sorted((mine, theirs), key=len)
            return fewer.shape[1] != more.shape[1] or bool(
                (cosines(fewer[:2], more).max(axis=1) > 1 - 1e-4).all()
            )
        first, second = (
            np.sort(each.find.value.ravel())[::-1][: min(len(mine), len(theirs))] for each in (self, chosen)
        )
        return alike(first / first[0], second / second[0])


@dataclass
class Choice:
    """The outputs among a target's arrays."""

    method: Method
    finds: Sequence[Find]
    takes_k: bool
    stated: Mapping[str, str]
    parts: dict[str, str] = field(default_factory=dict)
    unjudged: list[str] = field(default_factory=list)
    _left: list[Find] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    chosen: dict[str, Candidate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        open_ones = [
            find
            for find in self.finds
            if not any(re.search(re.escape(bare(find.source)) + r"(?!\w)", s) for s in self.stated.values())
        ]
        self.candidates = [Candidate(find, role_of(find)) for find in open_ones]
        self._is_cut_somewhere = any(each.follows_k for each in self.candidates) or any(
            each.output in SCORES for each in self.candidates
        )
        for each in sorted(self.candidates, key=self._preference):
            self._place(each)
        self._place_class_means()
        self._place_directions_of_samples()
        self._settle_count()
        for output, each in self.chosen.items():
            self.parts |= dict(self._sources(output, each))
        self.unjudged += map(self._described, self._left)

    def _described(self, find: Find) -> str:
        originals = (output for output, each in self.chosen.items() if find.repeats(each.find))
        return bare(find.source) + next((f" (a copy of {output})" for output in originals), "")

    def _preference(self, each: Candidate) -> tuple[bool, ...]:
        find = each.find
        is_scaled = (
            find.degree != 0 if each.output == "components" else find.degree != 1 and each.output in SCORES
        )
        is_named = bool(find.claim or names.use_named(find.name))
        return (
            each.output != "new_scores",
            find.name.rstrip("_") != each.output and find.name not in STANDARD_METHODS,
            is_scaled,
            not each.follows_k,
            find.call != "fit",
            not is_named,
        )

    def _place(self, each: Candidate) -> None:
        find, output = each.find, each.output
        if output in (ASIDE, CLASS_MEAN):
            return
        if (
            output == "scores"
            and "new_scores" in self.chosen
            and self.chosen["new_scores"].find.call != "fit"
        ):
            if (
                find.call != "fit"
                or "fit_scores" in self.chosen
                or each.find.degree != self.chosen["new_scores"].find.degree
            ):
                self._leave(find)
                return
            output = "fit_scores"
        if output == "components" and self._are_loadings(each):
            output = "loadings"
        if not output and each.role.claimed in self.method.outputs.keys() - self.stated.keys():
            self._leave(find, f"is named like {each.role.claimed}, but gives no labels")
        elif not output and self._are_the_only_scores(find):
            self._leave(find, "has the shape of scores, but is no projection of the rows")
        elif output not in self.method.outputs or output in self.stated:
            self._leave(find, "is not understood" if find.call == "fit" else "")
        elif output in self.chosen:
            is_doubtful = (find.call == "fit" or find.claim) and not each.agrees_with(self.chosen[output])
            self._leave(find, f"differs from {bare(self.chosen[output].find.source)}" if is_doubtful else "")
        elif output in DIRECTIONS and self._is_an_intermediate(each):
            self._leave(find, "is not sorted" if find.call == "fit" else "")
        else:
            self.chosen[output] = each
            if each.role.claimed:
                self.questions.append(
                    f"{bare(find.source)} is named like {each.role.claimed}, but behaves like {output}. Add"
                    f" {option(output, self._source(output, each))} if that is meant"
                )

    def _are_the_only_scores(self, find: Find) -> bool:
        """Whether it has k numbers for each sample, where nothing else gives scores."""
        outputs = {*self.stated, *(each.output for each in self.candidates)}
        return find.axes in ("nk", "kn") and outputs.isdisjoint(SCORES)

    def _are_loadings(self, each: Candidate) -> bool:
        """Whether it has the unit of a deviation, beside directions that have none."""
        find, directions = each.find, self.chosen.get("components")
        is_scaled = find.degree == 1 and abs(find.growth("repeated")) < 0.25
        return bool(
            directions and directions.find.degree == 0 and is_scaled and names.are_loadings(find.name)
        )

    def _is_an_intermediate(self, each: Candidate) -> bool:
        """Whether it is all that an eigensolver gave, unsorted, from which other outputs are picked."""
        is_full = not each.follows_k and len(each.vectors) > MOST_FIXED
        return (
            is_full and self._is_cut_somewhere and (self.takes_k or not each.find.call) and not each.is_sorted
        )

    def _leave(self, find: Find, doubt: str = "") -> None:
        source = bare(find.source)
        if find.value.ndim or find.call == "fit":
            self._left.append(find)
        if doubt:
            self.questions.append(
                f"{source} {doubt}. Name its output with --read, or add {option('ignore', source)}"
            )

    def _place_class_means(self) -> None:
        finds = [each.find for each in self.candidates if each.output == CLASS_MEAN]
        finds = sorted(finds, key=lambda find: (find.call != "fit", -find.share_of_shift("first moved")))
        first = [find for find in finds if find.share_of_shift("first moved") > 0.5]
        second, pair = [find for find in finds if find not in first], []
        if (
            first
            and second
            and finds[0].data.class_count == 2
            and first[0].ignores(
                "reversed"
            )  # Else it goes by first appearance, and no label says which it is.
            and "means" not in {**self.chosen, **self.stated}
        ):
            pair = [first.pop(0), second.pop(0)]
            self.parts["means"] = f"[{', '.join(Candidate(f, Role()).source('d', False) for f in pair)}]"
        for find in first + second:
            is_other = pair and find.claim == "mean" and not any(alike(find.value, f.value) for f in pair)
            self._leave(find, "differs from both class means" if is_other else "")

    def _place_directions_of_samples(self) -> None:
        """Once the user has said that samples are rows, an n×n result can only be misshapen directions."""
        square = [each.find for each in self.candidates if each.find.axes == "nn" and each.find.call == "fit"]
        if square and "fit" in self.stated and not {*DIRECTIONS, *SCORES} & {*self.chosen, *self.stated}:
            self.parts[next(name for name in DIRECTIONS if name in self.method.outputs)] = square[0].source

    def _settle_count(self) -> None:
        """Without a k, the target gives all components, or always the same few."""
        counted = [each for output, each in self.chosen.items() if output in DIRECTIONS + SCORES]
        if self.takes_k or not counted or counted[0].find.data.class_count == 2 or "count" in self.stated:
            return
        fewest = min(counted, key=lambda each: len(each.vectors))
        if any(each.count_follows_data for each in counted):
            self.parts["count"] = "1"
            self.chosen.pop("round_trip", None)
            self.questions.append(
                "the number of components depends on the data, so only the first was judged. Pass k with"
                f" --read fit=..., or add {option('count', '1')}"
            )
        elif len(fewest.vectors) <= MOST_FIXED:
            self.parts["count"] = str(len(fewest.vectors))
        elif "round_trip" in self.chosen:
            self._place_whole_inverse(self.chosen.pop("round_trip"), fewest)

    def _place_whole_inverse(self, each: Candidate, counted: Candidate) -> None:
        """An inverse that takes the scores on all components gets zeros for those past k."""
        find = each.find
        if find.promise != "inverse" or "m" not in find.axes or find.follows_columns(find.axes.index("d")):
            self._leave(find)
            return
        shape = self.method.outputs[counted.output].shape
        count = f"{counted.source(shape, cut=False)}.shape[{shape.index('k')}]"
        padded = f"np.pad(Z, [(0, 0), (0, {re.sub(NEW, 'X', count)} - k)])"
        self.parts["reconstruction"] = re.sub(NEW, lambda _: padded, each.source("md", cut=False))

    def _source(self, output: str, each: Candidate) -> str:
        shape = self.method.outputs[output].shape
        # A transform that ignores k is at fault, and so are scores where nothing follows k.
        ignores_k = self.takes_k and (
            (output == "new_scores" and each.find.call != "fit")
            or (output == "scores" and not any(c.follows_k for c in self.candidates))
        )
        is_exact = self.parts.get("count") == str(len(each.vectors)) and not each.count_follows_data
        cut = "k" in shape and not (each.follows_k or ignores_k or is_exact) and len(each.vectors) > 1
        sort = cut and shape == "k" and not output.startswith("cumulative") and self._is_an_intermediate(each)
        if sort and each.find.call == "fit":
            self.questions.append(
                f"{bare(each.find.source)} is returned unsorted. Add"
                f" {option(output, each.source(shape, cut, sort))} if that is meant"
            )
        return each.source(shape, cut, sort)

    def _sources(self, output: str, each: Candidate) -> Iterator[tuple[str, str]]:
        """A call that was tried on new rows or on Z also gives its output for the training rows."""
        source = self._source(output, each)
        if output == "round_trip":
            source = re.sub(NEW, "X", source)
        yield output, source
        if output == "new_scores" and "scores" not in self.stated and each.find.call != "fit":
            yield "scores", re.sub(NEW, "X", source)
