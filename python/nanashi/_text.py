"""The calls on one text."""

import os
import warnings
from collections import Counter
from typing import TYPE_CHECKING, Any

from ._child import call
from ._errors import NanashiWarning
from ._options import DetectOptions, File, Options, request_options
from ._spans import Detection, Span
from ._values import OPAQUE, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def anonymize(text: str, *, subject: str | int | None = None, **options: "Unpack[Options]") -> str:
    """Return the text with its identifiers replaced. `subject` is the ID of the patient or customer."""
    request = request_options(options, Options.__optional_keys__)
    result, _ = call({"call": "anonymize", "text": _checked(text), "subject": _id(subject), **request})
    return str(result)


def detect(text: str, **options: "Unpack[DetectOptions]") -> Detection:
    """Return the identifiers and protected terms of the text, in order and without overlaps."""
    request = request_options(options, DetectOptions.__optional_keys__)
    found, _ = call({"call": "detect", "text": _checked(text), **request})
    return Detection(text, tuple(_span(text, span) for span in found))


def reveal(text: str, *, mapping: File, subject: str | int | None = None) -> str:
    """Put the originals back, by the mapping that `anonymize` wrote. Warns of what has no certain original."""
    request = {"call": "reveal", "text": _checked(text), "subject": _id(subject), "mapping": os.path.abspath(mapping)}
    revealed, _ = call(request)
    if reasons := Counter(unplaced["why"] for unplaced in revealed["unplaced"] or ()):
        counts = ", ".join(f"{why} ({count})" for why, count in reasons.items())
        warnings.warn(f"some replacements have no certain original: {counts}", NanashiWarning, stacklevel=2)
    return str(revealed["text"])


def _span(text: str, found: dict[str, Any]) -> Span:
    start, end = found["start"], found["end"]
    return Span(start, end, found["label"], text[start:end], found["protected"], float(found["score"]), found["reason"])


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return text


def _id(subject: object) -> str:
    """Spell an ID as a frame's cell is spelled, so that both give the same subject."""
    kind, text = text_of(subject, whole_numbers=True)
    if kind == OPAQUE:
        raise TypeError(f"the subject must be a str or an int, not {type(subject).__name__}")
    return text
