"""Names a mistake only on evidence. The first of the rules that has a diagnosis gives it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from subspec.engine.runner import Runner
from subspec.properties.core.conventions import Convention, Conventions
from subspec.properties.core.method import Trial
from subspec.properties.core.mistake import Textbook
from subspec.properties.core.precision import SINGLE_OUTPUTS, is_single
from subspec.properties.core.traits import REFUSABLE
from subspec.triage.diagnosis import patterns
from subspec.triage.diagnosis.approximation import least_tolerance, share_text, with_margin
from subspec.triage.diagnosis.facts import Diagnosis as Diagnosis
from subspec.triage.diagnosis.facts import Facts, Second
from subspec.triage.diagnosis.forms import complex_numbers, one_mean_for_all, wrong_axis, wrong_shape
from subspec.triage.diagnosis.matching import Evidence, Match
from subspec.triage.diagnosis.relations import relations

APPROXIMATE = "approximate"
SLIGHT = 1e-4
"""Up to this tolerance, a solver counts as approximate even if some cases have gross errors."""
BEHAVIOUR = {
    "input": "It writes into its input. Copy first, or write X = X - mean in place of X -= mean.",
    "state": "A later call overwrites the fitted model, or an array that was handed out. Only fit may write.",
}


def bad_behaviour(facts: Facts) -> Diagnosis | None:
    """It writes into its input, or changes its model."""
    if facts.root in BEHAVIOUR and {"instances", "second-fit"}.isdisjoint(facts.cures):
        return Diagnosis(facts.root, BEHAVIOUR[facts.root])
    return None


def clipped(facts: Facts) -> Diagnosis | None:
    """The output is the right value, cut off at a fixed size."""
    bounds = {patterns.clip_in(each) for each in facts.evidence}
    if len(bounds) != 1 or not (bound := bounds.pop()):
        return None

    def explains(trial: Trial, output: str) -> bool:
        evidence = Evidence.of(trial, output)
        return evidence is not None and patterns.clip_in(evidence) == bound

    right = np.concatenate([each.right.ravel() for each in facts.evidence])
    seen = patterns.Limits(
        -bound if right.min() < -bound else -np.inf, bound if right.max() > bound else np.inf
    )
    text = f"{facts.root} is the right value, clipped {seen.text}."
    return Diagnosis(f"clipped at {bound:g}", text, explains=explains)


def clipped_unevenly(facts: Facts) -> Diagnosis | None:
    """The output is the right value, cut off on one side, or at a different size on each."""
    limits = patterns.limits_in(facts.evidence) if facts.is_numeric else None
    if limits is None:
        return None

    def explains(trial: Trial, output: str) -> bool:
        evidence = Evidence.of(trial, output)
        return evidence is not None and limits.explain(evidence)

    text = f"{facts.root} is the right value, clipped {limits.text}."
    return Diagnosis(f"clipped {limits.text}", text, explains=explains)


def stored_coarsely(facts: Facts) -> Diagnosis | None:
    """The output is in single precision, where double is declared or was seen on the probes."""
    fit, root = facts.witness.comparison, facts.root
    if root not in fit.result.outputs or not is_single(fit.result.outputs[root]):
        return None
    if (
        fit.precision.single
        or root in fit.precision.stored
        or not facts.is_right_under({"precision": "float32"})
    ):
        return None
    single = sorted(name for name, value in fit.result.outputs.items() if is_single(value))
    text = f"{root} is {fit.result.outputs[root].dtype}, but is held to float64."
    return Diagnosis("stored coarsely", text, declare={SINGLE_OUTPUTS: single})


def beyond_declared_tolerance(facts: Facts) -> Diagnosis | None:
    """A solver that is declared approximate needs a wider tolerance."""
    return _tolerance_needed(facts) if facts.runner.conventions.get("tolerance") else None


def recognised_mistake(facts: Facts) -> Diagnosis | None:
    """The result bears the mark of a known mistake."""
    if facts.root in (*BEHAVIOUR, "fit"):
        return None
    for mistake in facts.runner.method.textbook().mistakes():
        if all(mistake.recognises(trial.comparison) for trial in (facts.witness, *facts.failing[:1])):
            return _described(mistake)
    return None


def against_declared_convention(facts: Facts) -> Diagnosis | None:
    """It is right under another choice of a convention that was declared."""
    return _other_choice(facts, [c for c in facts.conventions if c.name in facts.runner.profile.declared])


def exact_mistake(facts: Facts) -> Diagnosis | None:
    """A known wrong formula with no free number gives the same values."""
    match = facts.match
    return _matched(match) if match and match.amount is None and not match.guess.mistake.noisy else None


def other_convention(facts: Facts) -> Diagnosis | None:
    """It is right under another convention. A mistake with a free number could be fitted to that too."""
    return _other_choice(facts, facts.conventions)


def fitted_mistake(facts: Facts) -> Diagnosis | None:
    """A known wrong formula gives the same values, for one value of its free number."""
    return _matched(facts.match) if facts.match and not facts.match.guess.mistake.noisy else None


def altered_digits(facts: Facts) -> Diagnosis | None:
    """The output is the right value, rounded or times a factor."""
    if "offset" in facts.cures and facts.match:
        return None  # Cancellation may leave a round number, such as 0.
    found = patterns.altered_digits(facts.evidence) if facts.is_numeric else ()
    for name, text, declare in found:
        explains = partial(_is_excused, facts.runner, declare) if declare else None
        return Diagnosis(name, text, declare=declare, explains=explains)
    return None


def _is_excused(runner: Runner, declared: Conventions, trial: Trial, output: str) -> bool:
    return all(failure.output != output for failure in runner.judge_again(trial, declared).failures)


def lost_precision(facts: Facts) -> Diagnosis | None:
    """A known way to lose precision gives errors of the same size."""
    return _matched(facts.match) if facts.match else None


def unconverged(facts: Facts) -> Diagnosis | None:
    """The errors are small, on input of every kind."""
    return _tolerance_needed(facts) if facts.evidence and not facts.needs_a_trait else None


def nearly_other_convention(facts: Facts) -> Diagnosis | None:
    """It is all but right under another convention, as when a small number guards a division."""
    runner = facts.runner
    if "tolerance" not in runner.conventions or facts.is_right_under({"tolerance": SLIGHT}):
        return None
    for convention in (c for c in facts.conventions if c.name in ("scaling", "fit", "components")):
        for choice, other in product(convention.choices[1:], list(runner.profile.alternatives(facts.root))):
            held = {**other, convention.name: choice}
            loose = {**held, "tolerance": SLIGHT**2}
            if facts.is_right_under(loose) and not facts.breaks_more_under(loose):
                needed, _ = least_tolerance(runner.holding(held), [*facts.shown, *facts.failing], facts.root)
                text = f"It follows {convention.name}={choice}, to within a tolerance of {needed:g}."
                declare = {convention.name: choice, "tolerance": with_margin(needed)}
                return Diagnosis(f"nearly {convention.name}={choice}", text, declare=declare)
    return None


def rearranged(facts: Facts) -> Diagnosis | None:
    """The output holds the right components, in another order, sign, length or basis."""
    if not facts.is_numeric or facts.needs_a_trait:
        return None
    text = next(relations(facts.runner, facts.evidence), None)
    return Diagnosis(text=" ".join([text, *_further_factors(facts)])) if text else None


def _further_factors(facts: Facts) -> Iterator[str]:
    """Names each other output that is too large or too small, which no order or sign explains."""
    if patterns.factor_on_sizes(facts.evidence):
        return
    for name in dict.fromkeys(failure.output for failure in facts.witness.failures):
        evidence = [each for trial in facts.shown if (each := Evidence.of(trial, name))]
        is_numeric = len(evidence) > 1 and all(each.got.dtype.kind == "f" for each in evidence)
        if is_numeric and (factor := patterns.factor_on_sizes(evidence)):
            yield f"Besides, {name} has {patterns.factor_text(factor)} times the right size."


def mistake_of_this_form(facts: Facts) -> Diagnosis | None:
    """Every result has the form of a known mistake whose numbers cannot be foretold."""
    fits = [each.trial.comparison for each in facts.evidence if each.trial.case.n > each.trial.case.d > 2]
    if len(fits) < 2:
        return None
    for mistake in facts.runner.method.textbook().mistakes():
        if facts.root in mistake.shown_by and all(map(mistake.shows_in, fits)):
            return _described(mistake)
    return None


def undeclared_refusal(facts: Facts) -> Diagnosis | None:
    """It refuses a kind of ordinary input that could be declared."""
    if facts.evidence or not any(
        problem.kind == "refused" for problem in facts.witness.result.problems.values()
    ):
        return None
    if hazards := facts.witness.comparison.hazards():
        text = f"It refuses a case that it answered when it was pinned ({', '.join(sorted(hazards))})."
        return Diagnosis("refuses more", f"{text} If that is meant, run `subspec pin` again.")
    for trait, holds in REFUSABLE.items():
        if all(holds(trial.case) for trial in facts.shown):
            return Diagnosis(f"refuses {trait}", f"It refuses input of the kind {trait!r}.")
    return None


RULES = (
    bad_behaviour,
    one_mean_for_all,
    wrong_axis,
    wrong_shape,
    stored_coarsely,
    beyond_declared_tolerance,
    recognised_mistake,
    complex_numbers,
    against_declared_convention,
    exact_mistake,
    other_convention,
    clipped,
    fitted_mistake,
    altered_digits,
    clipped_unevenly,
    lost_precision,
    mistake_of_this_form,
    rearranged,
    unconverged,
    nearly_other_convention,
    undeclared_refusal,
)


def diagnose(
    runner: Runner, witness: Trial, root: str, cures: list[str], failing: Sequence[Trial]
) -> Diagnosis:
    """The mistake that the rules name, followed by the edits that cure it."""
    facts = Facts(runner, witness, root, cures, failing)
    with np.errstate(all="ignore"):
        found = next(filter(None, (rule(facts) for rule in RULES)), Diagnosis())
    sentences, edits = [found.text or ""], facts.edits
    if facts.needs_a_trait:
        edits = [edit for edit in edits if edit.simplifies]
        if found.declare and "rank-tolerance" not in found.declare and found.mistake != "rounded":
            found = replace(found, declare=None)  # A convention holds on all input, or is none.
    if edits:
        sentences.append(f"Passes once {', or once '.join(edit.cure for edit in edits)}.")
    if not found.text:
        sentences += [edit.advice for edit in edits if edit.advice][:2]
    return replace(found, text=" ".join(filter(None, sentences)) or None)


def _matched(match: Match) -> Diagnosis:
    found = _described(match.guess.mistake, match)
    if not match.sequel:
        return found
    sequel = match.sequel
    second = Second(_described(sequel.mistake), sequel.trial, sequel.output, partial(sequel.shows_on, match))
    return replace(found, second=second)


def _described(mistake: type[Textbook], match: Match | None = None) -> Diagnosis:
    text = " ".join((mistake.__doc__ or "").split()).format(amount=match and match.amount)
    explains = match.reproduces if match else None
    declare = mistake.declared
    if match and match.amount and mistake.declares_amount:
        declare = {mistake.declares_amount: float(f"{match.amount:.3g}")}
    return Diagnosis(mistake.__name__, text, mistake.pitfall, match, declare, explains)


def _tolerance_needed(facts: Facts) -> Diagnosis | None:
    """Measures the tolerance that it needs. Only what an eigensolver gives can be unconverged."""
    runner, output = facts.runner, facts.runner.method.outputs.get(facts.root)
    if output is None or "k" not in output.shape or "tolerance" not in runner.conventions:
        return None
    shown, beyond = least_tolerance(runner, facts.shown, facts.root)
    is_decided = (facts.is_right_under({"tolerance": shown}, [trial]) for trial in facts.shown)
    if beyond or not any(is_decided):
        return None
    needed, beyond = least_tolerance(runner, [*facts.shown, *facts.failing], facts.root)
    if beyond and shown > SLIGHT and beyond > len(facts.failing) / 10:
        return None
    text = f"It is approximate: eigenvalues within {share_text(needed)} of the largest"
    text += f", but for {beyond} of the cases." if beyond else "."
    return Diagnosis(APPROXIMATE, text, declare={"tolerance": with_margin(needed)})


def _follows(runner: Runner, declared: Conventions, trial: Trial, output: str) -> bool:
    """Whether the output is right under a declaration, however the other conventions are then read."""
    others = ({}, *runner.profile.alternatives(output))
    return any(runner.judge_again(trial, {**other, **declared}).passes(output) for other in others)


def _other_choice(facts: Facts, conventions: list[Convention]) -> Diagnosis | None:
    profile = facts.runner.profile
    for convention in conventions:
        name, held = convention.name, profile.conventions[convention.name]
        if name in ("precision", "classes"):
            continue
        for choice in (choice for choice in convention.guesses(facts.witness.case) if choice != held):
            others = [{}] if convention.detected else profile.alternatives(facts.root)
            if not any(facts.is_right_under({**other, name: choice}) for other in others):
                continue
            if name in profile.declared:
                text = f"It follows {name}={choice}, but {name}={held} is declared. Change one or the other."
            elif name in profile.detected:
                text = f"It follows {name}={choice} here, but {name}={held} elsewhere. Keep to one."
            elif convention.detected:
                continue  # The probes left it in doubt, so nothing is known of "elsewhere".
            else:
                text, explains = (
                    f"It follows {name}={choice}.",
                    partial(_follows, facts.runner, {name: choice}),
                )
                return Diagnosis(f"{name}={choice}", text, declare={name: choice}, explains=explains)
            return Diagnosis(f"{name}={choice}", text)
    return None
