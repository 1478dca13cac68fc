"""One run: probe, search, triage, report."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from threadpoolctl import threadpool_limits

from subspec.data.user_cases import UserCases
from subspec.engine import symbolic
from subspec.engine.counts import Counts
from subspec.engine.probe import Probed, Probes, probe
from subspec.engine.search import OUT_OF_TIME, Search
from subspec.engine.theorems import add_theorems
from subspec.errors import UsageError
from subspec.options import Fuzzing, Options
from subspec.properties.core.case import Case
from subspec.properties.core.conventions import Conventions
from subspec.properties.core.method import Method, Trial
from subspec.report import Finding, Known, Run
from subspec.targets.discovery import opened
from subspec.targets.spec import TargetSpec
from subspec.targets.target import Target
from subspec.triage.declare import only_loosens
from subspec.triage.finding import source_text
from subspec.triage.investigate import Triaged, triage
from subspec.triage.known import excuser

if TYPE_CHECKING:
    from subspec.engine.fuzz import Fuzzer


def _silent(text: str) -> None:
    """Unlike a lambda, it lets a task go to another process."""


@dataclass(frozen=True)
class Task:
    """What one target is to be judged on."""

    spec: TargetSpec
    options: Options = field(default_factory=Options)
    user_cases: UserCases | None = None
    """To judge in place of a search."""
    known: Sequence[Known] = ()
    progress: Callable[[str], None] = _silent
    probes: Probes | None = None
    """For stored results, the probes that were stored with them."""
    stored_cases: Sequence[Case] | None = None
    """And the cases that they answer."""
    fuzzing: Fuzzing | None = None

    def known_under(self, method: Method) -> list[Known]:
        return [entry for entry in self.known if entry.method == method.name]

    def methods(self, target: Target) -> list[Method]:
        """Those of the target's methods that there are cases for."""
        methods = self.spec.methods(target.description)
        suited = [method for method in methods if not self.user_cases or self.user_cases.suits(method)]
        if self.user_cases and not suited:
            raise self.user_cases.mismatch()
        return suited


def judge(task: Task, target: Target, method: Method, share: float = 1) -> Run:
    """Judges an open target under one method, within that share of the budget."""
    began = time.monotonic()
    task.progress(f"{task.spec.name}: probing")
    probed = probe(task.spec, target, method, task.options.level, task.probes)
    searched, proofs = search(task, probed, share)
    task.progress(f"{task.spec.name}: shrinking")
    rerun = partial(_failing_under, task=task, method=method, first=searched)
    triaged = triage(searched.runner, task.spec, searched.counts, task.known_under(method), rerun)
    run = report(task, searched, triaged, proofs)
    if _gets_theorems(task, searched):
        add_theorems(run, replace(searched.runner, profile=triaged.profile), task.spec)
    run.seconds = time.monotonic() - began
    return run


def _failing_under(
    declared: Conventions, output: str, task: Task, method: Method, first: Search
) -> list[Trial] | None:
    """The trials that fail once these conventions are declared too.

    None if the output is still wrong on the probes, or if the run could not be completed. Where they only
    widen what is allowed, what passed still passes, and the rest needs no new fit.
    """
    own = {name.replace("_", "-"): value for name, value in task.spec.declared.items()}
    task, runner = replace(task, spec=replace(task.spec, declared={**own, **declared})), first.runner
    probed = probe(task.spec, runner.target, method, task.options.level, task.probes)
    if only_loosens(runner.conventions, probed.runner.conventions):
        return [trial for trial in map(probed.runner.judge_again, first.counts.failing) if trial.failures]
    if any(failure.output == output for trial in probed.trials for failure in trial.failures):
        return None
    again, _ = search(task, probed, (runner.deadline - time.monotonic()) / (task.options.budget or 1))
    is_whole = not again.unjudged and OUT_OF_TIME not in str(again.not_reached)
    return again.counts.failing if is_whole and again.counts.judged_mathematics else None


def _gets_theorems(task: Task, searched: Search) -> bool:
    """Whether it is the plain check of a Python module of formulas."""
    is_plain = task.stored_cases is None and not task.user_cases and not task.fuzzing
    return is_plain and searched.runner.binding.kind == "module" and not task.spec.command


def judge_methods(task: Task) -> list[Run]:
    """Opens the target, and judges it under each of its methods."""
    # On a busy machine, threads that wait for each other only slow small cases down.
    with threadpool_limits(1, "blas"), opened(task.spec, task.options.timeout) as (spec, target):
        task = replace(task, spec=spec)
        methods = task.methods(target)
        return [judge(task, target, method, 1 / len(methods)) for method in methods]


def search(task: Task, probed: Probed, share: float = 1) -> tuple[Search, symbolic.Proofs]:
    """Runs the cases that were given, or else the whole plan. Also gives the functions that were proved.

    The budget starts here, so that a slow start takes none of it.
    """
    spec, seconds = task.spec, share * (task.options.budget or math.inf)
    runner = replace(probed.runner, deadline=time.monotonic() + seconds)
    known, sizes = task.known_under(runner.method), spec.pinned.sizes
    search = Search(runner, task.options, known, sizes, lambda text: task.progress(f"{spec.name}: {text}"))
    proofs = symbolic.Proofs({}, [], {})
    if task.stored_cases is not None:
        search.count(search.given(task.stored_cases))
    elif task.user_cases:
        search.count(
            search.given(task.user_cases.cases(runner.method, runner.conventions, spec.name, spec.settings))
        )
    else:
        search.count(probed.trials)
        if fuzzer := _fuzzer(task, search):
            fuzzer.replay()
        search.count(search.planned())
        _require_ordinary_input(spec, probed, search.counts)
        if runner.binding.kind == "module" and not spec.command:
            proofs = symbolic.prove_functions(runner, spec, search.counts.failing, task.options.timeout)
            search.count(proofs.refutations)
        if fuzzer:
            fuzzer.explore()
    return search, proofs


def _fuzzer(task: Task, search: Search) -> "Fuzzer | None":
    """The long search, if it was asked for. A check does not wait for Hypothesis to load."""
    if not task.fuzzing:
        return None
    from subspec.engine.examples import Examples
    from subspec.engine.fuzz import Fuzzer

    spec, known = task.spec, task.known_under(search.method)
    owner = f"{spec.name} {search.method.name} {task.options.level} {sorted(spec.settings.items())}"
    is_known = excuser(search.runner, known) if known else None
    return Fuzzer(search, task.fuzzing, Examples(task.fuzzing.database, owner), is_known)


def _require_ordinary_input(spec: TargetSpec, probed: Probed, counts: Counts) -> None:
    """Refuses a target that answers no ordinary case.

    It may take something else, unless it is plainly broken.
    """
    problems = [problem for trial in probed.trials for problem in trial.result.problems.values()]
    if counts.answered_ordinary or not problems or probed.runner.binding.kind == "module":
        return
    if not any(problem.is_plainly_own for problem in problems):
        raise UsageError(
            f"{spec.name} answers no ordinary case: {problems[0].message}\n"
            "It gets data with a sample in each row. If it takes something else, such as a covariance matrix,"
            " check a function that makes that from the data and calls it"
        )


def _gaps(task: Task, searched: Search, triaged: Triaged) -> list[str]:
    """The reasons why a run with no new finding is still no pass."""
    counts, gaps = searched.counts, [*task.spec.reading.questions, *searched.unjudged, *triaged.unjudged]
    if not counts.judged_mathematics and not gaps:
        is_left_out = task.user_cases and task.options.level == "ordinary" and not counts.cases
        why = "your data is not ordinary. Leave out --level ordinary" if is_left_out else counts.obstacle
        gaps.append(f"nothing was judged: {why}")
    is_planned = task.options.level == "robust" and not task.user_cases
    if is_planned and counts.refused_hazards and not counts.answered_robust:
        gaps.append("every robust case was refused. To judge the others alone, add --level core")
    return list(dict.fromkeys(gaps))


def _on_ordinary_data(counts: Counts, findings: list[Finding]) -> Literal["pass", "fail"] | None:
    if any(finding.ordinary and not finding.known for finding in findings):
        return "fail"
    return "pass" if counts.judged_ordinary and counts.judged_mathematics else None


def report(task: Task, searched: Search, triaged: Triaged, proofs: symbolic.Proofs) -> Run:
    spec, profile, findings = task.spec, triaged.profile, triaged.findings
    method, counts = profile.binding.method, searched.counts.with_failures(triaged.failing)
    levels = {"probe": "core", "given": "core", **{family.name: family.level for family in method.families}}
    open_ones = method.meaningless(profile.outputs)
    listed = {source.removeprefix("model.") for source in spec.reading.unjudged}
    unread = [text for name in open_ones if (text := source_text(profile.binding, name)) not in listed]
    run = Run(
        target=spec.name,
        method=method.name,
        cases=counts.cases,
        conventions=profile.known_conventions,
        clauses=counts.clauses(findings),
        findings=findings,
        settings=dict(spec.settings),
        declared=list(profile.declared),
        command=spec.command,
        python=spec.python,
        source=spec.target if isinstance(spec.target, str) else None,
        kind=profile.binding.kind,
        level=task.options.level,
        seed=task.options.seed,
        families={name: levels.get(name, "robust") for name in counts.families},
        resolution=counts.resolution if math.isfinite(counts.resolution) else None,
        refused=dict(counts.refused),
        not_reached=searched.not_reached,
        sizes=searched.sizes,
        stopped_short=searched.stopped_short,
        outputs={
            name: source_text(profile.binding, name) for name in profile.outputs if name not in open_ones
        },
        reading=dict(spec.reading.parts),
        ordinary=_on_ordinary_data(counts, findings),
        triage_fits=triaged.fits,
        stated=list(spec.reading.stated),
        not_judged=[*spec.reading.unjudged, *unread],
        fixed=triaged.fixed,
        proved=proofs.sizes,
        not_proved=proofs.reasons,
    )
    gaps = _gaps(task, searched, triaged)
    if triaged.fixed or not all(finding.known for finding in findings):
        run.verdict, run.notes = "fail", [f"Also, {gap}." for gap in triaged.unjudged]
    elif gaps:
        run.error = ". Also, ".join(gaps[:3])
    else:
        run.verdict = "pass"
    return run
