"""Finds a call that fits. It tries another after an exception, and never after a wrong answer."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from subspec.properties.core.case import Problem
from subspec.targets.discovery.calls import ARRAY_TYPES, Form, Plan, with_a_count
from subspec.targets.discovery.roles import role_of
from subspec.targets.discovery.samples import variations
from subspec.targets.discovery.surveying import Find, Fitting, Survey, Surveyor
from subspec.targets.discovery.uses import Uses

LABEL_FORMS = (
    *((form, 5) for form in ("any", "whole-numbers", "from-0", "from-1")),
    *((form, 2) for form in ("any", "whole-numbers", "from-0", "from-1", "signs", "booleans")),
)
"""Each with the number of classes."""
RESULTS = ("components", "scalings", "scores", "new_scores", "predictions")


def forms(supervised: bool) -> Iterator[Form]:
    labels = LABEL_FORMS if supervised else [("any", 1)]
    types = [each for each in ARRAY_TYPES if supervised or each.labels != "y.reshape(-1, 1)"]
    for array_type, in_columns, (form, count) in itertools.product(types, (False, True), labels):
        yield Form(array_type, in_columns, form, count)


@dataclass(frozen=True)
class Attempt:
    """One way to fit, with all that could be found after it."""

    fitting: Fitting
    uses: Uses
    finds: list[Find]
    raising: Mapping[str, Problem]
    """The properties that raised."""
    question: str = ""
    """A doubt that stands only in the way of a pass, as a fault is one under either reading."""


@dataclass
class FitSearch:
    surveyor: Surveyor
    supervised: bool
    settings: Collection[str]
    problems: list[tuple[Fitting, Problem]] = field(default_factory=list)
    not_finite: list[Fitting] = field(default_factory=list)
    fruitless: list[tuple[Plan, Fitting]] = field(default_factory=list)
    """The fits that ran, and left no directions, scores or predictions."""

    @property
    def is_stuck(self) -> bool:
        """Whether a call crashed or hung, which is too costly to risk again."""
        return any(problem.fatal for _, problem in self.problems)

    def runs(self, fitting: Fitting) -> Survey | None:
        """What the fit leaves, unless it raises. NaN is how an LDA meets labels that it does not expect."""
        if self.is_stuck:
            return None
        survey = self.surveyor.survey(fitting)
        if "fit" in survey.problems:
            self.problems.append((fitting, survey.problems["fit"]))
            return None
        arrays = [
            f.value
            for f in survey.finds
            if {*f.axes} & {*"dnm"} and f.claim != "variances" and f.raw.dtype.kind != "U"
        ]
        if self.supervised and not all(np.isfinite(array).all() for array in arrays):
            self.not_finite.append(fitting)
            return None
        return survey

    def first(self, plans: Collection[Plan]) -> tuple[Plan, Fitting] | None:
        """The first plan that runs and leaves something to judge, in the first form that it runs in."""
        for _, group in itertools.groupby(forms(self.supervised), lambda form: form.array_type):
            of_one_type = list(group)
            for plan in plans:
                if found := self._in_some_form(plan, of_one_type):
                    return found
            if self.fruitless and not self.not_finite:
                return self.fruitless[0]
        return None

    def _in_some_form(self, plan: Plan, options: list[Form]) -> tuple[Plan, Fitting] | None:
        if "first" in plan.roles:
            options = [form for form in options if (form.labels, form.class_count) == ("from-0", 2)]
        elif "Xy" in plan.roles:
            options = [form for form in options if form.labels != "any"]
        counting = [] if "k" in plan.roles else list(with_a_count(plan, self.settings))
        for form, variant in itertools.product(options, [*counting, plan]):
            if form.in_columns and any(each is variant for each, _ in self.fruitless):
                continue  # It runs on rows, and so does not want columns.
            fitting = Fitting.of(variant, form, self.settings)
            if not (survey := self.runs(fitting)):
                continue
            finds = self._finds(fitting, survey)
            if variant is not plan and not any("k" in find.axes and find.value.ndim == 2 for find in finds):
                continue
            if any(role_of(find).output in RESULTS for find in finds):
                return variant, fitting
            if not fitting.is_guess:
                self.fruitless.append((variant, fitting))
                if not self.supervised:
                    break
        return None

    def attempt(self, fitting: Fitting) -> Attempt:
        survey = self.surveyor.survey(fitting)
        uses = Uses(self.surveyor, fitting, survey.owner, list(survey.finds))
        uses.try_all(survey.methods)
        finds = self.surveyor.varied(fitting, uses.finds, variations(fitting.data))
        return Attempt(fitting, uses, finds, survey.problems)

    def gives_a_result(self, fitting: Fitting) -> bool:
        survey = self.runs(fitting)
        return bool(survey and any(role_of(find).output in RESULTS for find in self._finds(fitting, survey)))

    def _finds(self, fitting: Fitting, survey: Survey) -> list[Find]:
        uses, data = Uses(self.surveyor, fitting, survey.owner, list(survey.finds)), variations(fitting.data)
        uses.try_all(survey.methods)
        return self.surveyor.varied(
            fitting, uses.finds, {n: data[n] for n in ("more", "reordered") if n in data}
        )

    def why_none_ran(self) -> str:
        """The first call's problem, and that of the call which got furthest into the code."""
        if not self.problems:
            return "no call fits its parameters"
        first = self.problems[0]
        # An array type whose library is not installed never reached the code.
        reached = (each for each in self.problems if not each[1].message.startswith("ModuleNotFoundError"))
        furthest = max(reached, key=lambda each: _line_of(each[1]), default=first)
        shown = [first, furthest] if _line_of(furthest[1]) > _line_of(first[1]) else [first]
        return "\nAnd ".join(
            f"{'; '.join(fit.parts.values())} gives {problem.message}" for fit, problem in shown
        )

    def own_error(self, name: str) -> Fitting | None:
        """A call that failed in a way that no input explains."""
        own = rf"NameError|UnboundLocalError|AttributeError: (module|(type object )?'{re.escape(name)}')"
        is_ours = re.compile(r"\(\S.*, line \d+\)$")
        broken = (
            f
            for f, p in self.problems
            if not f.is_guess and re.match(own, p.message) and is_ours.search(p.message)
        )
        return next(broken, None)


def _line_of(problem: Problem) -> int:
    found = re.search(r", line (\d+)\)$", problem.message)
    return int(found[1]) if found else 0
