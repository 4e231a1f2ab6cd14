"""What `detect` returns, and how a notebook draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import overload


@dataclass(frozen=True)
class Span:
    """An identifier or a protected term. `text[span.start : span.end]` is `span.text`."""

    start: int
    end: int
    label: str
    # Left out of the repr, which finds its way into logs.
    text: str = field(repr=False)
    protected: bool
    score: float
    reason: str


@dataclass(frozen=True)
class Detection(Sequence[Span]):
    """The spans of a text. A notebook shows the text with the spans highlighted."""

    text: str = field(repr=False)
    spans: tuple[Span, ...]

    def __len__(self) -> int:
        return len(self.spans)

    @overload
    def __getitem__(self, index: int) -> Span: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Span]: ...
    def __getitem__(self, index: int | slice) -> Span | Sequence[Span]:
        return self.spans[index]

    def _repr_html_(self) -> str:
        parts, at = [], 0
        for span in self.spans:
            parts += [escape(self.text[at : span.start]), _mark(span)]
            at = span.end
        parts.append(escape(self.text[at:]))
        # The classes keep MathJax from reading the text between two dollar signs as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="white-space:pre-wrap;overflow-wrap:anywhere;line-height:2">{"".join(parts)}</div>'
        )


def _mark(span: Span) -> str:
    look = "background:#d9f2e0;border-bottom:2px dotted #1a7f37" if span.protected else "background:#ffe08a"
    return (
        f'<mark title="{escape(span.reason)} {span.score:.2f}" '
        f'style="{look};color:#1f2328;padding:.15em .25em;border-radius:.25em">{escape(span.text)}'
        '<small style="margin-left:.4em;font-size:.7em;font-weight:bold;white-space:nowrap;user-select:none">'
        f"{escape(span.label)}</small></mark>"
    )
