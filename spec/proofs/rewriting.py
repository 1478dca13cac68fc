"""Proof for all sizes: expand a term into words of matrices and rewrite them by the hypotheses.

Every step is an identity of real matrices, so a zero remainder is a proof wherever the denominators are
nonzero. Any other remainder means "unproved", not "false".
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import sympy

from subspec.spec.proofs.terms import Kind, Scalar, Term, ones


class Unproved(Exception):
    """A step that the rules do not cover."""


class Letter(NamedTuple):
    serial: int  # first, so that words sort without comparing terms
    transposed: bool
    inverted: bool
    term: Term

    @property
    def rows(self) -> Scalar:
        return self.term.columns if self.transposed else self.term.rows

    @property
    def columns(self) -> Scalar:
        return self.term.rows if self.transposed else self.term.columns


Word: TypeAlias = tuple[Letter, ...]  # the empty word is the identity
Polynomial: TypeAlias = dict[Word, Scalar]


def letter(term: Term, *, inverted: bool = False) -> Word:
    return (Letter(term.serial, False, inverted, term),)


def transpose(word: Word) -> Word:
    return tuple(
        each if Kind.SYMMETRIC in each.term.kind else each._replace(transposed=not each.transposed)
        for each in reversed(word)
    )


def spell(term: Term) -> Word:
    """The left side of a hypothesis, which must be a plain product."""
    match term.operation, term.parts:
        case (("symbol" | "ones" | "defined"), _):
            return letter(term)
        case "transpose", (inner,):
            return transpose(spell(inner))
        case "product", (left, right):
            return spell(left) + spell(right)
    raise ValueError(f"the left side of a hypothesis must be a product of symbols, not {term!r}")


def collect(monomials: Iterable[tuple[Word, Scalar]]) -> Polynomial:
    groups = defaultdict(list)
    for word, coefficient in monomials:
        groups[word].append(coefficient)
    sums = {word: sympy.Add(*coefficients) for word, coefficients in groups.items()}
    return {word: coefficient for word, coefficient in sums.items() if coefficient != 0}


def vanishes(coefficient: Scalar) -> bool:
    return bool(sympy.expand(sympy.numer(sympy.together(coefficient))) == 0)


def substitute(word: Word, index: Term, column: Word) -> Word:
    replaced = {letter(index)[0]: column, transpose(letter(index))[0]: transpose(column)}
    return tuple(new for old in word for new in replaced.get(old, (old,)))


def occurrences(index: Term, word: Word) -> int:
    return sum(each.term is index for each in word)


class Rewriter:
    """Normal forms under hypotheses, each read from left to right.

    A defined name on the left of a hypothesis stays folded, or the rule could never match.
    """

    def __init__(self, hypotheses: Sequence[tuple[Term, Term]] = ()) -> None:
        self.rules: dict[Word, tuple[Term, bool]] = {}
        for left, right in hypotheses:
            self.rules[spell(left)] = right, False
            self.rules.setdefault(transpose(spell(left)), (right, True))
        self.folded = {each.term for word in self.rules for each in word}
        self.lengths = sorted({len(word) for word in self.rules})
        self.forms: dict[Term, Polynomial] = {}
        self.scalars: dict[tuple[str, Word], Scalar] = {}
        self.traced: dict[Scalar, Word] = {}

    def proves(self, left: Term, right: Term) -> bool:
        try:
            return all(map(vanishes, self.normal(left - right).values()))
        except (Unproved, RecursionError):  # rules that loop prove nothing
            return False

    def normal(self, term: Term) -> Polynomial:
        if term not in self.forms:
            self.forms[term] = self.expand(term)
        return self.forms[term]

    def expand(self, term: Term) -> Polynomial:
        match term.operation, term.parts:
            case "defined", (inner,) if term not in self.folded:
                return self.normal(inner)
            case (("symbol" | "index" | "ones" | "defined"), _):
                return self.reduce({letter(term): 1})
            case "zero", _:
                return {}
            case "identity", _:
                return {(): sympy.S.One}
            case "number", _:
                return {(): term.value}
            case "add", (left, right):
                return collect([*self.normal(left).items(), *self.normal(right).items()])
            case (("scale" | "product"), (left, right)):
                pairs = ((a, b) for a in self.normal(left).items() for b in self.normal(right).items())
                return self.reduce(collect((u + v, s * t) for (u, s), (v, t) in pairs))
            case "transpose", (inner,):
                return self.reduce({transpose(word): c for word, c in self.normal(inner).items()})
            case "gram", (inner, metric):
                return self.normal(inner.T @ metric @ inner)
            case "inverse", (inner,) if inner.shape != (1, 1):
                return {letter(inner, inverted=True): sympy.S.One}
            case "inverse", (inner,):
                denominator = self.normal(inner).get((), 0)
                if vanishes(denominator):
                    raise Unproved("division by zero")
                return {(): 1 / denominator}
            case "trace", (inner,):
                return collect(((), c * self.trace(w, inner.rows)) for w, c in self.normal(inner).items())
            case "det", (inner,):
                return {(): self.det(self.normal(inner), inner.rows)}
            case "sum", (index, body):
                return collect(
                    summed
                    for word, coefficient in self.normal(body).items()
                    for monomial in sympy.Add.make_args(sympy.expand(coefficient))
                    for summed in self.sum(index, word, monomial).items()
                )
        raise Unproved(term.operation)

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        return collect(
            (reduced, coefficient * factor)
            for word, coefficient in polynomial.items()
            for reduced, factor in self.reduce_word(word).items()
        )

    def reduce_word(self, word: Word) -> Polynomial:
        """Rewrite, then pull the 1×1 subwords out as scalars, which commute."""
        if (rewritten := self.rewrite(word)) is not None:
            return self.reduce(rewritten)
        start = None
        for at, each in enumerate(word):
            if each.rows == 1:
                start = at
            if each.columns == 1 and start is not None:
                inner = word[start : at + 1]
                scalar = self.scalar("tr", min(inner, transpose(inner)))
                return self.reduce({word[:start] + word[at + 1 :]: scalar})
        return {word: sympy.S.One}

    def rewrite(self, word: Word) -> Polynomial | None:
        """One rule applied once, or None if none applies."""
        for at, first in enumerate(word):
            if at + 1 < len(word) and (second := word[at + 1]).term is first.term:
                rest = word[:at] + word[at + 2 :]
                if first.transposed == second.transposed and first.inverted != second.inverted:
                    return {rest: sympy.S.One}
                if first.term.operation == "ones" and first.transposed and not second.transposed:
                    return {rest: sympy.S(first.term.rows)}
            for length in self.lengths:
                if at + length <= len(word) and (rule := self.rules.get(word[at : at + length])):
                    right, flipped = rule
                    return {
                        word[:at] + (transpose(new) if flipped else new) + word[at + length :]: coefficient
                        for new, coefficient in self.normal(right).items()
                    }
        return None

    def scalar(self, function: str, word: Word) -> Scalar:
        if (function, word) not in self.scalars:
            self.scalars[function, word] = sympy.Dummy(function)
            self.traced[self.scalars[function, word]] = word
        return self.scalars[function, word]

    def trace(self, word: Word, rows: Scalar) -> Scalar:
        """A trace is the same for every rotation of its word, and for the transposes of those."""
        if not word:
            return rows
        rotations = [word[at:] + word[:at] for at in range(len(word))]
        for rotated in rotations:
            if rotated[0].rows == 1:
                return self.reduce_word(rotated).get((), 0)
        for rotated in rotations:
            if (rewritten := self.rewrite(rotated)) is not None:
                return sympy.Add(*(c * self.trace(w, rotated[0].rows) for w, c in rewritten.items()))
        return self.scalar("tr", min(*rotations, *map(transpose, rotations)))

    def det(self, polynomial: Polynomial, rows: Scalar) -> Scalar:
        """The determinant of a product splits only where the factors are square."""
        if len(polynomial) != 1:
            raise Unproved("the determinant of a sum")
        ((word, coefficient),) = polynomial.items()
        if any(each.term.operation == "index" for each in word):
            raise Unproved("a determinant under a sum")
        product, start = coefficient**rows, 0
        for at, each in enumerate(word):
            if each.columns == rows:
                factor = word[start : at + 1]
                product, start = product * self.scalar("det", min(factor, transpose(factor))), at + 1
        return product

    def sum(self, index: Term, word: Word, coefficient: Scalar) -> Polynomial:
        """Sum one monomial over the unit vectors e, by Σ1 = n, Σe = 1 and Σeeᵀ = I."""
        varying = {each for each in coefficient.free_symbols if occurrences(index, self.traced.get(each, ()))}
        constant, rest = coefficient.as_independent(*varying, as_Add=False) if varying else (coefficient, 1)
        factors: list[Word] = []
        for base, power in sympy.S(rest).as_powers_dict().items() if varying else ():
            if base not in varying or power not in (1, 2):
                raise Unproved("a summand that is not quadratic in its index")
            factors += [self.traced[base]] * int(power)
        whole = tuple(each for factor in factors for each in factor)
        match [occurrences(index, each) for each in factors], occurrences(index, word):
            case [], 0:
                return {word: constant * index.rows}
            case [], 1:
                return self.reduce({substitute(word, index, letter(ones(index.rows))): constant})
            case [], 2:
                return self.reduce({tuple(each for each in word if each.term is not index): constant})
            case [1], 0:
                scalar = self.trace(substitute(whole, index, letter(ones(index.rows))), 1)
                return {word: constant * scalar}
            case [2], 0:
                return {word: constant * self.trace(whole[1:-1], index.rows)}
            case [1], 1:
                return self.reduce({substitute(word, index, _partner(index, whole)): constant})
            case [1, 1], 0:
                scalar = self.trace(substitute(factors[0], index, _partner(index, factors[1])), 1)
                return {word: constant * scalar}
        raise Unproved("a summand that is not quadratic in its index")


def _partner(index: Term, word: Word) -> Word:
    """The u of a scalar eᵀu or uᵀe. Summing it against anything linear in e puts u for e."""
    return (word if word[0].term is index else transpose(word))[1:]
