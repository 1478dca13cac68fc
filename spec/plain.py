"""The specification's Markdown and LaTeX as plain Unicode text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

MATH = re.compile(r"```math\n(.+?)\n```|\$\$(.+?)\$\$|\$`(.+?)`\$|\$(.+?)\$", re.S)
SCRIPT = re.compile(r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\\[A-Za-z]+(?:\{[^{}]*\})?|\w))")
MATRIX = re.compile(r"\\begin\{[pb]matrix\}(.*?)\\end\{[pb]matrix\}", re.S)
SMALL = {
    "^": dict(zip("0123456789+-⊤Tdkmn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵀᵈᵏᵐⁿ", strict=True)),
    "_": dict(zip("0123456789+-=aijklmnr", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐᵢⱼₖₗₘₙᵣ", strict=True)),
}
SYMBOLS = {"lt": "<", "gt": ">", "ne": "≠", "lbrace": "{", "rbrace": "}", "det": "det", "mid": "|"}
# Told apart until the spaces just inside them are gone.
NORM_BARS = {"lVert": "⟪", "rVert": "⟫"}


def plain_text(markdown: str, space: str = " ") -> str:
    """One line a paragraph or list item; displayed formulas and tables are indented.

    `space` replaces the spaces inside inline formulas.
    """
    blocks = re.split(r"\n\s*\n", markdown.strip())
    return "\n\n".join(_block(block, space) for block in blocks)


def _block(markdown: str, space: str) -> str:
    if markdown.startswith("|"):
        return _table(markdown)
    pieces, position = [], 0
    for match in MATH.finditer(markdown):
        displayed, inline = match[1] or match[2], match[3] or match[4]
        pieces.append(_prose(markdown[position : match.start()]))
        pieces.append(f"\n    {_formula(displayed)}\n" if displayed else _formula(inline).replace(" ", space))
        position = match.end()
    text = "".join(pieces) + _prose(markdown[position:])
    return re.sub(r" *\n(?: (?! ))?", "\n", text).strip("\n")


def _prose(markdown: str) -> str:
    text = re.sub(r"\n(?!- |\d+\. ) *", " ", markdown)
    text = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", text)
    return re.sub(r"(\*\*|\*|`)(\S.*?)\1", r"\2", text)


def _table(markdown: str) -> str:
    header, _rule, *body = markdown.splitlines()
    rows = [[_block(cell.strip(), " ") for cell in line.strip("|").split("|")] for line in (header, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("    " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _formula(latex: str) -> str:
    latex = MATRIX.sub(_matrix, latex)
    latex = re.sub(r"\\(?:mathbf|bigl|bigr|Bigl|Bigr)\b ?", "", latex)
    text = " ".join(_converter()(SCRIPT.sub(_script, latex)).split())
    return re.sub(r" (?=[,)⁰-₟²³¹ᵀᵢⱼ])|(?<=[(ᵀ⟪]) | (?=⟫)", "", text).replace("⟪", "‖").replace("⟫", "‖")


def _matrix(match: re.Match[str]) -> str:
    rows = (", ".join(entry.strip() for entry in row.split("&")) for row in match[1].split(r"\\"))
    return "[" + ", ".join(f"[{row}]" for row in rows) + "]"


def _script(match: re.Match[str]) -> str:
    mark, text = match[1], _formula(match[2] or match[3] or "").replace(" ", "")
    if set(text) <= SMALL[mark].keys():
        return "{}" + "".join(SMALL[mark][character] for character in text)
    return f"{mark}{text}" if text.isalpha() or len(text) == 1 else f"{mark}({text})"


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    def operand(node: Any) -> str:
        text: str = converter.nodelist_to_text([node]).strip()
        return text if re.fullmatch(r"[\w∂]+|√\w+|⟪[^⟫]*⟫\w*", text) else f"({text})"

    def fraction(node: Any) -> str:
        top, bottom = map(operand, node.nodeargd.argnlist)
        return f"({top}/{bottom})" if len(top + bottom) < 10 else f"{top} / {bottom}"

    macros = [
        MacroTextSpec("frac", fraction),
        MacroTextSpec("sqrt", lambda node: "√" + operand(node.nodeargd.argnlist[-1])),
        *(MacroTextSpec(name, symbol) for name, symbol in (SYMBOLS | NORM_BARS).items()),
    ]
    context = get_default_latex_context_db()
    context.add_context_category("subspec", macros=macros, prepend=True)
    converter = LatexNodes2Text(context, strict_latex_spaces=True)
    return converter.latex_to_text  # type: ignore[no-any-return]
