"""Finds out how an LDA takes its labels, and how many classes. Only the calls decide, never the oracle."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from subspec.properties.core.measure import Array
from subspec.targets.discovery import names
from subspec.targets.discovery.calls import Form, Plan, with_a_matrix_for_each_class
from subspec.targets.discovery.fitting import LABEL_FORMS, Attempt, FitSearch
from subspec.targets.discovery.outputs import Choice, option
from subspec.targets.discovery.samples import MOVES, Sample, variations
from subspec.targets.discovery.surveying import Find, Fitting, alike

PAIRS = [labels for labels, count in LABEL_FORMS if count == 2]


class Unreadable(Exception):
    """Says why no form of the labels suits the target."""


@dataclass(frozen=True)
class LabelReader:
    search: FitSearch
    choice: Callable[[Attempt], Choice]
    stated: Mapping[str, str]
    settings: Collection[str]

    def settled(self, plan: Plan, attempt: Attempt) -> tuple[Plan, Attempt]:
        """The first call that ran may have ignored the labels, the class 0, or all but two classes."""
        if by_class := self._by_class(plan, attempt):
            return by_class
        if masked := self._masked(plan, attempt):
            return plan, masked
        attempt = self._with_classes_settled(plan, self._counted(plan, attempt) or attempt)
        directions = self.choice(attempt).chosen.get("scalings")
        if plan.guessed("y") and directions and not directions.is_kept_when("reversed"):
            raise Unreadable(f"{plan.guessed('y')[0]} does not act like labels")
        return plan, attempt

    def are_ignored(self, attempt: Attempt) -> bool:
        return self._ignores(attempt, "labels shuffled")

    def _tried(self, plan: Plan, form: Form) -> Attempt | None:
        fitting = Fitting.of(plan, form, self.settings)
        return self.search.attempt(fitting) if self.search.gives_a_result(fitting) else None

    def _directions(self, attempt: Attempt) -> Find | None:
        """The directions, or else scores that imply them."""
        chosen = self.choice(attempt).chosen
        return next(
            (chosen[name].find for name in ("scalings", "new_scores", "scores") if name in chosen), None
        )

    def _ignores(self, attempt: Attempt, variation: str) -> bool:
        """Whether the variation leaves the directions as they were."""
        find = self._directions(attempt)
        if not find or variation not in find.views:
            return False
        if not {"n", "m"} & {*find.axes}:
            return find.ignores(variation)
        before, after = _implied(find, find.value, find.data), None
        if find.views[variation].shape == find.value.shape:
            after = _implied(find, find.views[variation], variations(find.data)[variation])
        return alike(after, before)

    def _ignores_classes(self, attempt: Attempt) -> bool:
        """Whether its results depend on some classes, and not on others."""
        if not self._directions(attempt):
            predictions = self.choice(attempt).chosen.get("predictions")
            return bool(predictions and len(np.unique(predictions.find.raw)) <= 2)
        ignored = {name for name in (*MOVES, "middle mixed") if self._ignores(attempt, name)}
        return bool(ignored) and not ignored.issuperset(MOVES)

    def _by_class(self, plan: Plan, attempt: Attempt) -> tuple[Plan, Attempt] | None:
        """Code that wants the rows of a second class often runs on labels too, and takes only their mean."""
        other = with_a_matrix_for_each_class(plan) if self._ignores(attempt, "labels shuffled") else None
        tried = other and self._tried(other, replace(attempt.fitting.form, labels="from-0", class_count=2))
        return (other, tried) if other and tried else None

    def _masked(self, plan: Plan, attempt: Attempt) -> Attempt | None:
        """Code that writes X[y] runs on whole numbers too, and takes them for the places of rows."""
        if "labels" in self.stated or self._pairs_rows_with_labels(attempt):
            return None
        two = replace(attempt.fitting.form, class_count=2)
        masked = self._tried(plan, replace(two, labels="booleans"))
        if not (masked and self._pairs_rows_with_labels(masked)):
            return None
        numbered = self._tried(plan, replace(two, labels="from-0"))
        return None if numbered and self._pairs_rows_with_labels(numbered) else masked

    def _pairs_rows_with_labels(self, attempt: Attempt) -> bool:
        """Whether it heeds which row has which label, and not the order of the rows."""
        return self._ignores(attempt, "reversed") and not self.are_ignored(attempt)

    def _counted(self, plan: Plan, attempt: Attempt) -> Attempt | None:
        """Code that counts its classes from 0 or 1 often runs on other labels too.

        It then leaves a class out, or treats each as its neighbour.
        """
        form = attempt.fitting.form
        if (
            form.labels not in ("any", "whole-numbers", "from-0")
            or "labels" in self.stated
            or self._is_even(attempt)
        ):
            return None
        loses_a_class = self._loses_a_class(attempt)
        from_zero = attempt if form.labels == "from-0" else self._tried(plan, replace(form, labels="from-0"))
        if from_zero and self._is_even(from_zero):
            return from_zero if loses_a_class else None
        from_one = self._tried(plan, replace(form, labels="from-1"))
        if not from_one or self._loses_a_class(from_one):
            return None
        return from_one if loses_a_class or self._is_even(from_one) else None

    def _is_even(self, attempt: Attempt) -> bool:
        """Whether it heeds the first class, and treats the classes alike whichever label each has."""
        return self._ignores(attempt, "relabelled") and not self._loses_a_class(attempt)

    def _loses_a_class(self, attempt: Attempt) -> bool:
        return self._ignores(attempt, "first spread") or self._ignores(attempt, "first moved")

    def _with_classes_settled(self, plan: Plan, attempt: Attempt) -> Attempt:
        form, count, question = attempt.fitting.form, self.stated.get("class-count"), ""
        if form.class_count == 2:
            if single := self._with_one_direction(plan, form):
                return single
        elif count == "any" or not (count or self._ignores_classes(attempt)):
            return attempt
        elif "k" in plan.roles and not count:
            question = (
                "it takes k, but ignores some classes, so it was judged on two. Add"
                f" {option('class-count', 'two')} if that is meant, or {option('class-count', 'any')}"
            )
        if "first" in plan.roles:
            return attempt
        pairs = (Fitting.of(plan, replace(form, labels=each, class_count=2), self.settings) for each in PAIRS)
        running = [fitting for fitting in pairs if self.search.gives_a_result(fitting)]
        if not running and form.class_count > 2:
            raise Unreadable("it ignores some of five classes, and does not run on two")
        if not running:
            return attempt
        fitting = next((each for each in running if self._predicts_its_labels(each, attempt)), running[0])
        return replace(self.search.attempt(fitting), question=question)

    def _with_one_direction(self, plan: Plan, form: Form) -> Attempt | None:
        """Code that raised on many classes may only have refused a k above 1."""
        if "k" not in plan.roles or "class-count" in self.stated:
            return None
        forms = (
            replace(form, labels=each, class_count=count, k="1") for each, count in LABEL_FORMS if count > 2
        )
        single = next(filter(None, (self._tried(plan, each) for each in forms)), None)
        return None if not single or self._ignores_classes(single) else single

    def _predicts_its_labels(self, fitting: Fitting, attempt: Attempt) -> bool:
        calls = [f.call for f in attempt.finds if names.use_named(f.name) == "predictions" and f.axes == "m"]
        found = [f for f in self.search.surveyor.survey(fitting, calls[:1]).finds if f.call in calls[:1]]
        labels = set(fitting.data.labelled(fitting.form.labels).tolist())
        return all(set(find.raw.ravel().tolist()) == labels for find in found)


def _implied(find: Find, scores: Array, data: Sample) -> Array:
    """The sizes of the weights that turn the rows into these scores."""
    letter, rows = ("n", data.X) if "n" in find.axes else ("m", data.new)
    by_row = np.nan_to_num(np.moveaxis(scores, find.axes.index(letter), 0)).reshape(len(rows), -1)
    weights: Array = np.abs(np.linalg.lstsq(np.c_[rows, np.ones(len(rows))], by_row, rcond=None)[0][:-1])
    return weights


def lone_probability(finds: list[Find]) -> dict[str, str]:
    """Code for two classes may give only the probability of the second."""
    for find in finds:
        if names.use_named(find.name) == "probabilities" and find.axes == "m":
            return {"probabilities": f"np.c_[1 - {find.source}, {find.source}]"}
    return {}
