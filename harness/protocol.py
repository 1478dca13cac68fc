"""The messages of the process protocol: one JSON object a line. It knows no method."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from subspec.errors import UsageError
from subspec.properties.case import Case
from subspec.properties.method import Method
from subspec.target import Description

VERSION = 1
MOST_NESTING = 8
MOST_BYTES, BYTES_PER_ENTRY = 16 << 20, 200
"""A line may be this long, plus so much for each entry of X."""
LONGEST_TIMEOUT = 3600
SHOWN_CHARACTERS = 160

# The closing quote is optional so that an open string is scanned once, not once for each quote in it.
_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_NOT_FINITE = re.compile(_STRING + rb"|(?i:(-?)(?:(inf(?:inity)?)|nan(?:\(\w*+\))?|na)\b)")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

M = TypeVar("M")


class Offer(Struct, forbid_unknown_fields=True):
    """How a process gives one method. A lone name stands for a list of one."""

    conventions: dict[str, Any] = {}
    accepts: list[Literal["batches", "fraction"]] | Literal["batches", "fraction"] = []
    functions: list[str] | str = []


class Greeting(Struct, forbid_unknown_fields=True):
    """The first message of a process, before any slow loading."""

    protocol: Literal[1]
    methods: Annotated[dict[str, Offer], Meta(min_length=1)]
    timeout: Annotated[float, Meta(ge=0, le=LONGEST_TIMEOUT)] = 0.0


class Call(Struct):
    """One function to apply to the named inputs. Its value goes under `output`."""

    output: str
    function: str
    arguments: list[str]


class Request(Struct, omit_defaults=True):
    """One case. Samples are the rows of X, whose values `dtype` holds exactly."""

    id: int
    method: str
    dtype: str
    settings: dict[str, Any]
    inputs: dict[str, Any]
    calls: list[Call] = []


class Reply(Struct, forbid_unknown_fields=True):
    """The answer to one request: exactly one of outputs, refused, error and unusable."""

    id: int
    outputs: dict[str, Any] | None = None
    precision: Literal["float64", "float32"] = "float64"
    refused: str | None = None
    error: str | None = None
    unusable: str | None = None

    def __post_init__(self) -> None:
        if [self.outputs, self.refused, self.error, self.unusable].count(None) != 3:
            raise ValueError("it must hold exactly one of outputs, refused, error and unusable")


def schema() -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components([Greeting, Request, Reply])
    kinds = ("outputs", "refused", "error", "unusable")
    definitions["Reply"]["oneOf"] = [
        {"required": [kind], "properties": {kind: {"not": {"type": "null"}}}} for kind in kinds
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of the subspec process protocol, version {VERSION}",
        "anyOf": list(references),
        "$defs": definitions,
    }


def listed(names: Any) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def described(offer: Offer, timeout: float = 0.0) -> Description:
    """A process is stateless, so it is judged as a Python function or a module of functions is."""
    if offer.functions:
        members: dict[str, dict[str, bool]] = {name: {} for name in listed(offer.functions)}
        return Description("module", members, offer.conventions, timeout=timeout)
    parameters = {"X": True, **dict.fromkeys(listed(offer.accepts), False)}
    return Description("function", {"": parameters}, offer.conventions, timeout=timeout)


def calls_for(method: Method, case: Case, outputs: Collection[str]) -> Iterator[Call]:
    inputs = method.inputs(case)
    for output in method.outputs.values():
        if output.name in outputs and output.member and set(output.arguments or ()) <= set(inputs):
            yield Call(output.name, output.member, list(output.arguments or ()))


def request_line(
    number: int, method: Method, case: Case, settings: Mapping[str, Any], functions: Collection[str] = ()
) -> bytes:
    """`functions` names the outputs that are asked for one call each."""
    calls = list(calls_for(method, case, functions))
    return encoded(
        Request(number, method.name, case.X.dtype.name, dict(settings), method.inputs(case), calls)
    )


def encoded(message: object) -> bytes:
    """Compact and in ASCII, which every locale reads alike. Floats keep every bit."""

    def plain(value: object) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        raise UsageError(f"settings for a process must be plain values, not {value!r}")

    line = msgspec.json.encode(message, enc_hook=plain)
    return (line if line.isascii() else json.dumps(json.loads(line), separators=(",", ":")).encode()) + b"\n"


def longest_line(entries: int = 0) -> int:
    return MOST_BYTES + BYTES_PER_ENTRY * entries


def quoted(line: bytes) -> str:
    text = line[: 4 * SHOWN_CHARACTERS].decode(errors="replace").strip()
    return repr(text[:SHOWN_CHARACTERS]) + "..." * (len(text) > SHOWN_CHARACTERS)


def parsed(line: bytes) -> Any:
    """JSON, and beyond it every bare spelling of NaN and infinity that printf has."""
    brackets = np.frombuffer(re.sub(_STRING, b"", line).translate(None, _NOT_BRACKETS), np.uint8)
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    # A depth that wraps round has passed the limit on its way.
    if steps.cumsum(dtype=np.int8).max(initial=0) > MOST_NESTING:
        raise ValueError(f"it nests deeper than the limit of {MOST_NESTING} levels")
    try:
        return msgspec.json.decode(line)
    except ValueError:
        return json.loads(_STRING_OR_NOT_FINITE.sub(_as_python_spells_it, line).decode(errors="replace"))


def _as_python_spells_it(match: re.Match[bytes]) -> bytes:
    return match[0] if match[0].startswith(b'"') else match[1] + b"Infinity" if match[2] else b"NaN"


def read(line: bytes, kind: type[M]) -> M:
    """Raises ValueError with the line and what is wrong with it."""
    try:
        message = parsed(line)
        if kind is Greeting and isinstance(message, dict) and message.get("protocol", VERSION) != VERSION:
            raise ValueError(f"this release speaks protocol {VERSION}")
        return msgspec.convert(message, kind)
    except (ValueError, msgspec.ValidationError) as error:
        reason = str(error)[:SHOWN_CHARACTERS]
        raise ValueError(f"it wrote {quoted(line)}, which is no {kind.__name__.lower()}: {reason}") from None
