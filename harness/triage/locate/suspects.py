"""Walks back from a wrong output to the values that are right, and ranks what lies between."""

from collections.abc import Callable

import numpy as np

from subspec.properties.core.landmarks import Likeness
from subspec.properties.core.measure import Array
from subspec.triage.locate.graph import Graph, Node


def suspects(graph: Graph) -> list[Node]:
    """The nodes that may be at fault, likeliest first."""
    if graph.output == "input":
        return [graph.nodes[number] for number in graph.trace["wrote"]]
    if problem := graph.trial.result.problems.get(graph.output):
        raised = [graph.nodes[each["node"]] for each in graph.trace["raised"] if each["type"] == problem.name]
        named = [node for node in raised if f"line {node.line})" in problem.message] or raised
        return [named[0], *_behind(graph, named[:1])] if named else []
    holders = _holders(graph)
    return _behind(graph, holders) if holders else []


def upstream(graph: Graph) -> set[int]:
    """The numbers of the nodes that the wrong output was made from. A later mistake lies elsewhere."""
    first = _holding(graph)[:1]
    return {node.number for node in (*first, *graph.ancestors(first))}


def _holding(graph: Graph) -> list[Node]:
    """The smallest nodes that hold all the numbers of the wrong output."""
    sizes = {n: n.value.size for n in graph.nodes if n.value is not None and _holds(n.value, graph.got)}
    fewest = min(sizes.values(), default=0)
    return [node for node, size in sizes.items() if size == fewest]


def _holders(graph: Graph) -> list[Node]:
    """The nodes that the wrong output was read from."""
    got = graph.got
    if got.dtype.kind not in "biufc":
        return []
    made_from = {parent for node in graph.nodes for parent in node.parents}
    holding = _holding(graph)
    if not holding:
        # It was converted on the way out, as percentages are. Any last value that is not right may be it.
        ends = (node for node in graph.nodes if node.number not in made_from or "." in node.name)
        return [node for node in ends if not node.likeness and not node.is_blank]
    handed_out = [node for node in holding if "." in node.name or node.name.startswith("return")]
    return [_made_wrong(graph, (handed_out or holding)[-1])]


def _made_wrong(graph: Graph, node: Node) -> Node:
    """The node that this one merely hands on, if that was already wrong. Otherwise the node itself.

    Values in a solver's own order are not yet wrong. Those that were put out of the right order are.
    """
    original = _original(graph, node)
    if original is None or original.value is None or original.likeness is Likeness.SAME:
        return node
    if original.likeness is Likeness.NONE:
        return original if node.name.startswith("return") else node
    sources = (graph.nodes[parent] for parent in original.parents)
    right = (each.value for each in sources if each.likeness is Likeness.SAME and each.value is not None)
    return original if any(_holds(value, original.value) for value in right) else node


def _holds(value: Array, part: Array) -> bool:
    if part.dtype.kind not in "biufc" or (value.dtype.kind == "b") != (part.dtype.kind == "b"):
        return False  # A flag equals 0 or 1 by chance.
    return 0 < part.size <= value.size and bool(np.isin(np.nan_to_num(part), np.nan_to_num(value)).all())


def _behind(graph: Graph, ends: list[Node]) -> list[Node]:
    """Ranks the wrong values and those that they were made from."""
    # No factor on a matrix or a spectrum turns a direction.
    scale_matters = not graph.is_about_directions or graph.likeness(graph.got)[0] is Likeness.RESCALED

    def is_right(node: Node) -> bool:
        is_rescaled = node.likeness is Likeness.RESCALED and not scale_matters
        return node not in ends and (node.likeness is Likeness.SAME or is_rescaled)

    def is_reordered(node: Node) -> bool:
        return node.likeness is Likeness.REORDERED and node not in ends

    walked = sorted({*ends, *graph.ancestors(ends, is_right)}, key=lambda node: node.number)
    unknown = [node for node in walked if not is_right(node) and not is_reordered(node)]
    computed = [node for node in unknown if node in ends or _is_computed(node)]
    cleared = _cleared(graph, is_right, is_reordered).difference(ends)
    first, *later = (node for node in computed if node not in cleared)
    later = [node for node in later if not _original(graph, node)]
    sources = graph.ancestors([first], lambda node: node.value is not None)
    return [
        first,
        *[node for node in computed if node in cleared and _is_telling(node.value)][:1],
        *later[:1],
        *[node for node in reversed(walked) if is_reordered(node) and node in sources][:1],
        *(node for node in sources if not node.is_blank and _is_telling(node.value)),
        *later,
        *(node for node in reversed(walked) if not node.is_blank),
    ]


def _cleared(
    graph: Graph, is_right: Callable[[Node], bool], is_reordered: Callable[[Node], bool]
) -> set[Node]:
    """The nodes that led to right values. Those prove nothing of an order, or of a factor."""
    telling = [node for node in graph.nodes if _is_telling(node.value)]
    cleared = set(graph.ancestors(filter(is_right, telling)))
    cleared |= {node for node in graph.ancestors(filter(is_reordered, telling)) if not node.is_an_order}
    return {node for node in cleared if node.likeness is not Likeness.RESCALED}


def _is_telling(value: Array | None) -> bool:
    """Whether it holds several numbers that are no counts or indices."""
    return value is not None and value.size > 1 and value.dtype.kind in "fc"


def _is_computed(node: Node) -> bool:
    """Whether it is more than a blank, a constant, a flag or a loop's counter."""
    if node.value is None or node.code.startswith("for ") or (node.is_blank and "zeros" in node.code):
        return False
    if node.value.dtype.kind == "b" and node.value.size == 1:
        return False
    return bool(node.parents) or (node.value.dtype.kind in "fc" and "(" in node.code)


def _original(graph: Graph, node: Node) -> Node | None:
    """The parent of which the node is a copy."""
    for parent in (graph.nodes[number] for number in node.parents):
        if parent.value is not None and node.value is not None and np.array_equal(parent.value, node.value):
            return parent
    return None
