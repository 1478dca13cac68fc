"""Works out the reading of one class or function, by calling it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from subspec.errors import UsageError
from subspec.properties.core.method import Method
from subspec.targets.description import Description
from subspec.targets.discovery import advice, layout, names
from subspec.targets.discovery.calls import SIZES, Call, Plan, Signature, assignments, plans
from subspec.targets.discovery.fitting import LABEL_FORMS, Attempt, FitSearch, forms
from subspec.targets.discovery.labels import LabelReader, Unreadable, lone_probability
from subspec.targets.discovery.outputs import STANDARD_METHODS, Choice, bare, option
from subspec.targets.discovery.raising import Raising
from subspec.targets.discovery.samples import variations
from subspec.targets.discovery.standard import further_methods, standard_fitting, without_what_is_standard
from subspec.targets.discovery.surveying import Find, Fitting, Surveyor
from subspec.targets.discovery.uses import Uses
from subspec.targets.reading import WORDS, Reading
from subspec.targets.spec import TargetSpec
from subspec.targets.worker.source import names_of


class NoCallRuns(UsageError):
    pass


@dataclass(frozen=True)
class Reader:
    spec: TargetSpec
    description: Description
    method: Method
    surveyor: Surveyor

    @cached_property
    def _outline(self) -> tuple[Signature, dict[str, Signature] | None]:
        own, methods = self.surveyor.outline()
        return own, methods if self.description.is_class else None

    @cached_property
    def _search(self) -> FitSearch:
        return FitSearch(self.surveyor, self.method.supervised, self.spec.settings)

    @property
    def _stated(self) -> Mapping[str, str]:
        return self.spec.reading.parts

    @property
    def _method_is_a_guess(self) -> bool:
        return not (self.spec.method or self.description.method or names.method_named(self.description.name))

    def reading(self) -> Reading:
        if "model" in self.spec.reading.given or "fit" in self.spec.reading.given:
            return self._read(self._search.attempt(self._stated_fitting()))
        found = self._search.first(list(plans(*self._outline, self.method.supervised, self.spec.settings)))
        if not found and self._search.not_finite:
            return self._read(self._search.attempt(self._search.not_finite[0]))
        if not found:
            return self._reading_of_broken_code()
        plan, fitting = found
        attempt = self._search.attempt(fitting)
        if self.method.supervised:
            labels = LabelReader(self._search, self._choice, self._stated, self.spec.settings)
            try:
                plan, attempt = labels.settled(plan, attempt)
            except Unreadable as error:
                raise NoCallRuns(str(self._cannot_call(str(error)))) from None
            if self._method_is_a_guess and labels.are_ignored(attempt):
                raise NoCallRuns(str(self._cannot_call("it ignores the labels, so it is no LDA")))
        else:
            if self._method_is_a_guess and self._heeds_labels(attempt):
                raise NoCallRuns(str(self._cannot_call("it heeds the labels, so it is no PCA")))
            attempt = self._settle_layout(plan, attempt)
        attempt = self._settle_last_column(plan, attempt)
        return self._read(attempt, plan)

    def beside(self, standard: Fitting) -> Reading:
        """The reading of an estimator in scikit-learn's shape: only what it has besides."""
        survey = self.surveyor.survey(standard)
        uses = Uses(self.surveyor, standard, survey.owner, [find for find in survey.finds if not find.call])
        uses.try_all(further_methods(survey, self.method))
        finds = self.surveyor.varied(standard, uses.finds, variations(standard.data))
        choice = Choice(self.method, finds, True, self._stated)
        self._require_stated_outputs_run(standard)
        further, unjudged = {}, [*choice.unjudged, *uses.unjudged]
        for key, source in without_what_is_standard(choice.parts, choice, self.method).items():
            output = self.method.outputs.get(key)
            if output and output.arguments and output.member in survey.members:  # That method is judged.
                unjudged += [bare(choice.chosen[key].find.source)] if key in choice.chosen else []
            elif not re.match(r"model\.(components|scalings)_\b", source):
                further[key] = source
        return Reading({**further, **self._stated}, list(self._stated), unjudged)

    def _stated_fitting(self) -> Fitting:
        """The user's calls, in the form that they spell, with the first labels that they run on."""
        model, fit = (self.spec.reading.given.get(key, "") for key in ("model", "fit"))
        spelt = [
            form
            for form in forms(self.method.supervised)
            if re.search(rf"(?<!\w){re.escape(form.data('X'))}(?!\w)", model + fit)
        ]
        best = max(spelt, key=lambda form: len(form.data("X")), default=next(forms(self.method.supervised)))
        for labels, count in LABEL_FORMS if self.method.supervised else [("any", 1)]:
            is_allowed = self._stated.get("labels", labels) == labels and (
                count == 2 or self._stated.get("class-count") != "two"
            )
            fitting = Fitting(model, fit, replace(best, labels=labels, class_count=count))
            if is_allowed and self._search.runs(fitting):
                return fitting
        if self._search.not_finite:
            return self._search.not_finite[0]
        why = "".join(problem.message for _, problem in self._search.problems[:1])
        raise UsageError(f"the calls of the reading do not run on ordinary data: {why}")

    def _reading_of_broken_code(self) -> Reading:
        """Code that no input can help is judged, and fails. Any other needs an adapter."""
        fitting = self._search.own_error(self.description.name)
        trains_first = any(re.match("build|train|learn", name) for name in self._outline[1] or ())
        if fitting and not (trains_first and ".fit_transform(" in fitting.fit):
            if self._is_standard(fitting):
                return self.spec.reading
            return Reading({**fitting.parts, "scores": "result", **self._stated}, list(self._stated))
        raise NoCallRuns(str(self._cannot_call(self._search.why_none_ran())))

    def _cannot_call(self, why: str) -> UsageError:
        name = self.description.name
        return advice.cannot_call(
            self.spec, name, self.method.name, why.replace("target(", f"{name}("), *self._outline
        )

    def _heeds_labels(self, attempt: Attempt) -> bool:
        """Whether two classes, in place of the one that it was given, change its results."""
        fitting, one, two = attempt.fitting, SIZES["no labels"], "np.arange(len(X)) % 2"
        labelled = replace(fitting, model=fitting.model.replace(one, two), fit=fitting.fit.replace(one, two))
        if labelled == fitting:
            return False
        results = [each.find for each in self._choice(attempt).chosen.values()]
        varied = self.surveyor.varied(labelled, results, {"labelled": fitting.data})
        return any("labelled" in find.views and not find.ignores("labelled") for find in varied)

    def _settle_layout(self, plan: Plan, attempt: Attempt) -> Attempt:
        form = attempt.fitting.form
        turned = Fitting.of(plan, replace(form, in_columns=True), self.spec.settings)
        if not form.in_columns and (
            sum(layout.votes(attempt.finds).values()) > 4 or not self._search.runs(turned)
        ):
            return attempt
        other = attempt if form.in_columns else self._search.attempt(turned)
        in_columns = layout.takes_columns([] if form.in_columns else attempt.finds, other.finds)
        if in_columns is None or (form.in_columns and not in_columns):
            rows = Fitting.of(plan, replace(form, in_columns=False), self.spec.settings)
            readings = {"a sample in each row": rows.parts, "a sample in each column": turned.parts}
            doubt = advice.two_readings(self.spec, "no call shows where its samples are", readings)
            raise NoCallRuns(str(doubt)) if form.in_columns else doubt
        return other if in_columns else attempt

    def _settle_last_column(self, plan: Plan, attempt: Attempt) -> Attempt:
        """Code that ignores the last column may expect labels there, or may have lost it."""
        plain = attempt.fitting
        labelled = Fitting.of(plan, plain.form.with_a_spare_column(), self.spec.settings)
        if not plain.model and layout.hands_back_last_column(attempt.finds):
            return self._search.attempt(replace(labelled, fit=f"np.asarray({labelled.fit})[:, :-1]"))
        if not self._ignores_last_column(attempt):
            return attempt
        if not self._search.runs(labelled) or self._ignores_last_column(
            other := self._search.attempt(labelled)
        ):
            raise NoCallRuns(
                str(self._cannot_call("it ignores the last columns, so it is for data of one width"))
            )
        meant, lost = (advice.options(each.parts) for each in (labelled, plain))
        question = f"it ignores the last column. If that holds labels, add {meant}. If not, add {lost}"
        return replace(other, question=question)

    def _ignores_last_column(self, attempt: Attempt) -> bool:
        results = [
            each.find for each in self._choice(attempt).chosen.values() if each.output != "predictions"
        ]
        return bool(results) and all(find.ignores("last changed") for find in results)

    def _choice(self, attempt: Attempt) -> Choice:
        sources = [
            *attempt.fitting.parts.values(),
            *(find.call for find in attempt.finds if "k" in find.axes),
        ]
        takes_k = any("k" in names_of(source) for source in sources if source)
        return Choice(self.method, attempt.finds, takes_k, self._stated)

    def _is_standard(self, fitting: Fitting) -> bool:
        standard = standard_fitting(self.description, self.method, self.spec)
        return bool(standard and self.description.kind == "estimator") and _plain(fitting) == _plain(standard)

    def _read(self, attempt: Attempt, plan: Plan | None = None) -> Reading:
        fitting, choice = attempt.fitting, self._choice(attempt)
        reads_the_result = any("result" in names_of(source) for source in choice.parts.values())
        takes_no_rows = any(f".{name}()" in s for s in choice.parts.values() for name in STANDARD_METHODS)
        is_standard = bool(plan) and self._is_standard(fitting) and not (reads_the_result or takes_no_rows)
        raising = Raising.of(self.method, attempt, {**choice.parts, **self._stated}, is_standard)
        parts = {**fitting.parts, **choice.parts, **raising.parts}
        if "reconstruction" in parts and "scores" in parts:
            parts.setdefault("round_trip", re.sub(r"\bZ\b", "scores", parts["reconstruction"]))
        if "y == 0" in fitting.model + fitting.fit and "predictions" in parts:
            choice.unjudged.append(parts.pop("predictions"))  # Nothing says how it names the two classes.
        if fitting.form.labels != "any":
            parts["labels"] = fitting.form.labels
        if fitting.form.class_count == 2:
            parts["class-count"] = "two"
            parts |= lone_probability(attempt.finds)
        self._require_stated_outputs_run(fitting)
        doubts = [*filter(None, [attempt.question]), *raising.questions]
        unjudged = list(
            dict.fromkeys(
                [*choice.unjudged, *attempt.uses.unjudged, *filter(None, [self._stated.get("ignore")])]
            )
        )
        if is_standard:
            further = without_what_is_standard(parts, choice, self.method)
            has_a_standard_output = bool((parts.keys() - further.keys()) & self.method.outputs.keys())
            questions = doubts if has_a_standard_output else [*choice.questions, *doubts]
            return Reading({**further, **self._stated}, list(self._stated), unjudged, questions)
        parts = {**parts, **self._fit_transform(attempt, plan, parts), **self._stated}
        judged = [self.method.outputs[name] for name in parts if name in self.method.outputs]
        if all(output.preliminary for output in judged):
            seen = ", ".join(find.source for find in attempt.finds if find.value.ndim) or "no array"
            raise NoCallRuns(
                str(self._cannot_call(f"it leaves no directions, scores or spectrum, but {seen}"))
            )
        questions = [*choice.questions, *self._doubt_about_k(plan, attempt), *doubts]
        return Reading(parts, list(self._stated), unjudged, list(dict.fromkeys(questions)))

    def _fit_transform(self, attempt: Attempt, plan: Plan | None, parts: Mapping[str, str]) -> dict[str, str]:
        """A fit_transform beside the fit is a second way in, if it gives scores as transform does."""
        signature = (self._outline[1] or {}).get("fit_transform") if plan else None
        sources = [source for key, source in parts.items() if key not in WORDS]
        if not signature or "new_scores" not in parts or any("result" in names_of(s) for s in sources):
            return {}
        scores = self._choice(attempt).chosen.get("new_scores")
        for roles in assignments(signature.parameters, self.method.supervised, self.spec.settings):
            call = Call("model.fit_transform", signature.parameters, roles).source(
                attempt.fitting.form.values, self.spec.settings
            )
            found = self.surveyor.survey(replace(attempt.fitting, fit=call)).finds
            shapes = [find.raw.shape for find in found if find.source in ("result", "np.asarray(result)")]
            if (
                scores
                and "X" in roles.values()
                and shapes == [_with_rows(scores.find, len(attempt.fitting.data.X))]
                and len(scores.vectors) == attempt.fitting.data.k
            ):
                return {"fit_transform": f"{call}.T" if scores.role.axis else call}
        return {}

    def _doubt_about_k(self, plan: Plan | None, attempt: Attempt) -> list[str]:
        guessed = plan.guessed("k") if plan else []
        if not guessed or attempt.fitting.form.class_count == 2 or any(f.counts_k for f in attempt.finds):
            return []
        readings = {
            f"{guessed[0]} is k": attempt.fitting.parts,
            "it is something else": {
                key: re.sub(r"\bk\b", "VALUE", s) for key, s in attempt.fitting.parts.items()
            },
        }
        raise advice.two_readings(self.spec, f"no output has {guessed[0]} components", readings)

    def _require_stated_outputs_run(self, fitting: Fitting) -> None:
        """A slip in the user's own expression is not the target's fault."""
        stated = {s: key for key, s in self.spec.reading.given.items() if key in self.method.outputs}
        problems = self.surveyor.survey(fitting, list(stated), named=True).problems if stated else {}
        for source, problem in problems.items():
            if source in (*stated, "fit") and not re.search(r", line \d+\)$", problem.message):
                raise UsageError(f"{option(stated.get(source, source), source)} gives {problem.message}")


def _plain(fitting: Fitting | None) -> tuple[str, ...]:
    """The calls without their keywords."""
    return (
        tuple(re.sub(r"\b(n_components|k)=", "", source) for source in fitting.parts.values())
        if fitting
        else ()
    )


def _with_rows(scores: Find, count: int) -> tuple[int, ...]:
    return tuple(count if size == len(scores.data.new) else size for size in scores.raw.shape)
