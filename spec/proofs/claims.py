"""What a proof may claim, how each claim is decided, and which clause it serves."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import sympy

import subspec.spec.proofs
from subspec.spec.proofs.evaluation import Model
from subspec.spec.proofs.rewriting import Rewriter, spell
from subspec.spec.proofs.terms import Kind, Scalar, Term, lift, require, size

n, d, k, c = map(size, "ndkc")
MODEL_SIZES = {n: 9, d: 5, k: 2, c: 3}

ALL_SIZES = "all sizes"
INSTANCES = "exact instances only"


@dataclass(frozen=True, eq=False)
class Given:
    """Hypotheses, with exact values that satisfy them: contradictory ones would prove anything.

    Each equation rewrites its left side, a product of symbols, into its right side. `values` maps
    symbols to matrices, numbers or terms, and sizes to integers.
    """

    text: str
    equations: Sequence[tuple[Term, Term | Scalar]] = ()
    values: Mapping[Term | Scalar, Any] = field(default_factory=dict)
    semidefinite: Sequence[Term] = ()
    bases: Sequence[Given] = ()

    @cached_property
    def layers(self) -> list[Given]:
        return list(dict.fromkeys([*(layer for base in self.bases for layer in base.layers), self]))

    @cached_property
    def rules(self) -> list[tuple[Term, Term]]:
        rules = [(left, lift(right, like=left)) for layer in self.layers for left, right in layer.equations]
        for left, right in rules:
            require(left.shape == right.shape, "equate", left, right)
        return rules

    @cached_property
    def signs(self) -> list[Term]:
        return [term for layer in self.layers for term in layer.semidefinite]

    @cached_property
    def model(self) -> Model:
        return Model(MODEL_SIZES | {name: v for layer in self.layers for name, v in layer.values.items()})

    @cached_property
    def consistent(self) -> bool:
        model = self.model
        terms = [*self.signs, *(side for rule in self.rules for side in rule)]
        return (
            all(model(left) == model(right) for left, right in self.rules)
            and all(model.fits(term, Kind.SEMIDEFINITE) for term in self.signs)
            and all(model.fits(each, each.kind) for each in {s for term in terms for s in term.symbols})
        )

    @cached_property
    def rewriters(self) -> list[Rewriter]:
        """A step may use every equation, or unfold all names and use the rest, or use none."""
        plain = [rule for rule in self.rules if all(x.term.operation != "defined" for x in spell(rule[0]))]
        return [Rewriter(rules) for rules in dict.fromkeys(map(tuple, (self.rules, plain, [])))]

    def implies_semidefinite(self, term: Term) -> bool:
        """By its form alone. This is the one step that is not algebra: real squares are nonnegative."""
        if term in self.signs or Kind.SEMIDEFINITE in term.kind:
            return True
        match term.operation, term.parts:
            case (("identity" | "zero"), _):
                return True
            case "number", _:
                return bool(term.value.is_nonnegative)
            case "gram", (_, metric):
                return self.implies_semidefinite(metric)
            case "trace", (Term(operation="product", parts=factors),):
                return all(map(self.implies_semidefinite, factors))
            case (("add" | "scale" | "inverse" | "trace" | "defined"), parts):
                return all(map(self.implies_semidefinite, parts))
        return False


NOTHING = Given("")


@cache
def both(*bases: Given) -> Given:
    return Given("", bases=bases)


@dataclass(frozen=True, eq=False)
class Equal:
    """left = right for all sizes. `via` lists the steps between them, where rewriting needs a lead."""

    left: Term
    right: Term | Scalar
    given: Given = NOTHING
    via: Sequence[Term] = ()

    @cached_property
    def sides(self) -> tuple[Term, Term]:
        return self.left, lift(self.right, like=self.left)

    def proved(self) -> bool:
        left, right = self.sides
        return self.given.consistent and all(
            any(rewriter.proves(*step) for rewriter in self.given.rewriters)
            for step in pairwise([left, *self.via, right])
        )


@dataclass(frozen=True, eq=False)
class AtMost:
    """left ≤ right for all sizes, because right − left equals `gap`, which is visibly nonnegative."""

    left: Term | Scalar
    right: Term | Scalar
    gap: Term
    given: Given = NOTHING
    via: Sequence[Term] = ()

    @cached_property
    def sides(self) -> tuple[Term, Term]:
        return lift(self.left, like=self.gap), lift(self.right, like=self.gap)

    @cached_property
    def certificate(self) -> Equal:
        left, right = self.sides
        return Equal(right - left, self.gap, self.given, self.via)

    def proved(self) -> bool:
        return self.given.implies_semidefinite(self.gap) and self.certificate.proved()


@dataclass(frozen=True, eq=False)
class Entrywise:
    """A relation between explicit SymPy matrices or scalars, whose entries may be symbols."""

    left: Any
    relation: Literal["=", "≤", "<"]
    right: Any
    scope: str = INSTANCES

    def proved(self) -> bool:
        left, right = sympy.Matrix([self.left]), sympy.Matrix([self.right])
        if left.shape != right.shape:
            return False
        gaps = [sympy.expand(entry) for entry in right - left]
        if self.relation == "=":
            return all(gap == 0 for gap in gaps)
        return all(gap.is_positive if self.relation == "<" else gap.is_nonnegative for gap in gaps)


Claim: TypeAlias = Equal | AtMost | Entrywise
Argument: TypeAlias = Callable[[], Iterable[Claim]]


@dataclass(frozen=True, eq=False)
class Proof:
    argument: Argument
    part: str
    assuming: str

    @cached_property
    def claims(self) -> list[Claim]:
        return list(self.argument())

    def proved(self) -> bool:
        return bool(self.claims) and all(claim.proved() for claim in self.claims)

    def scope(self) -> str:
        """Read off the claims themselves, so that it cannot promise more than they show."""
        scopes = [claim.scope if isinstance(claim, Entrywise) else ALL_SIZES for claim in self.claims]
        general = [claim for claim in self.claims if not isinstance(claim, Entrywise)]
        givens = [*(text for claim in general for text in _conditions(claim)), self.assuming]
        text = " and ".join(dict.fromkeys(scopes))
        if any(givens):
            text += ", given " + "; ".join(dict.fromkeys(filter(None, givens)))
        return f"{self.part}: {text}" if self.part else text


_KINDS = {
    Kind.SYMMETRIC: "symmetric",
    Kind.INVERTIBLE: "invertible",
    Kind.SYMMETRIC | Kind.INVERTIBLE: "symmetric and invertible",
    Kind.SEMIDEFINITE: "⪰ 0",
    Kind.DEFINITE: "≻ 0",
}


def _conditions(claim: Equal | AtMost) -> list[str]:
    left, right = claim.sides
    undescribed = (left.symbols | right.symbols) - set(claim.given.model.chosen)
    kinds = sorted(f"{each.name} {_KINDS[each.kind]}" for each in undescribed if each.kind)
    return [*kinds, *(layer.text for layer in claim.given.layers)]


_PROOFS: dict[str, list[Proof]] = {}


def proves(*clause_ids: str, part: str = "", assuming: str = "") -> Callable[[Argument], Argument]:
    """Register a function that yields claims.

    `part` names the piece of the clause that it covers, if not all of it. `assuming` names any step that
    the claims leave to the reader.
    """

    def register(argument: Argument) -> Argument:
        proof = Proof(argument, part, assuming)
        for clause_id in clause_ids:
            _PROOFS.setdefault(clause_id, []).append(proof)
        return argument

    return register


def proofs() -> dict[str, list[Proof]]:
    """The proofs of each clause, from every module in this folder."""
    for module in pkgutil.iter_modules(subspec.spec.proofs.__path__, "subspec.spec.proofs."):
        importlib.import_module(module.name)
    return dict(sorted(_PROOFS.items()))
