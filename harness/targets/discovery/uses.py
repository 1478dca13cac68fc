"""Tries a fitted object's other methods: with nothing, with new rows, and with scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from subspec.properties.core.case import Problem
from subspec.targets.discovery import names
from subspec.targets.discovery.calls import Call, Signature, assignments
from subspec.targets.discovery.surveying import Find, Fitting, Surveyor
from subspec.targets.worker.source import names_of


@dataclass
class Uses:
    surveyor: Surveyor
    fitting: Fitting
    owner: str
    finds: list[Find] = field(default_factory=list)
    raising: dict[str, tuple[str, Problem]] = field(default_factory=dict)
    """For each use that a name promises and that always raised: the first call, and its problem."""
    plainly_called: set[str] = field(default_factory=set)
    """Those of them whose method needs nothing but rows, scores or k, so that the call was surely right."""
    unjudged: list[str] = field(default_factory=list)

    def try_all(self, methods: Mapping[str, Signature]) -> None:
        for name, signature in methods.items():
            is_a_fit = f".{name}(" in self.fitting.fit or "fit" in names.words(name).split()
            if not is_a_fit and (signature.is_quiet or name in ("transform", "predict")):
                self._try(name, signature)

    def _try(self, name: str, signature: Signature) -> None:
        use, problems = names.use_named(name), []
        for source in self._sources(name, signature, use):
            survey = self.surveyor.survey(self.fitting, [source], named=name in ("transform", "predict"))
            problem = survey.problems.get(source) or survey.problems.get("fit")
            # A method that takes rows and gives no row for each is a helper, such as a covariance.
            wanted = "m" if "new" in names_of(source) else "z" if "Z" in names_of(source) else ""
            finds = [
                find
                for find in survey.finds
                if find.call == source and (not wanted or find.axes.count(wanted) == 1)
            ]
            if finds:
                self.finds += finds
                return
            problems += [(source, problem)] if problem else []
            if problem and problem.fatal:
                break
        if use and problems and problems[0][1].kind != "missing":
            self.raising.setdefault(use, problems[0])
            needed = [p for p in signature.parameters if p.required and names.parameter_named(p.name) != "k"]
            if len(needed) == 1 or (not needed and names_of(problems[0][0]) & {"new", "Z"}):
                self.plainly_called.add(use)
            self.unjudged.append(f"{self.owner}.{name}()")

    def _sources(self, name: str, signature: Signature, use: str) -> Iterator[str]:
        form = self.fitting.form
        has_k = "k" in names_of(self.fitting.model or "None") | names_of(self.fitting.fit or "None")
        parameters = [
            each
            for each in signature.parameters
            if each.required or not has_k or names.parameter_named(each.name) != "k"
        ]
        for roles in assignments(parameters, False, ()):
            call = Call(f"{self.owner}.{name}", signature.parameters, roles)
            if "X" not in roles.values():
                yield call.source(form.values)
                continue
            turn = form.array_type.data.format
            with_scores = [form.data("Z"), turn("Z" if form.in_columns else "Z.T"), "Z"]
            with_rows = [form.data("new"), turn("new" if form.in_columns else "new.T")]
            for data in with_scores + with_rows if use == "inverse" else with_rows:
                yield call.source(form.values | {"X": data})
            if use in ("scores", "predictions", "probabilities"):
                yield f"[{call.source(form.values | {'X': turn('row')})} for row in new]"
