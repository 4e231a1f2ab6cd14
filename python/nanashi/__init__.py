"""Find and replace the identifiers in Japanese and English text and in data frames.

The work is done by the nanashi program, which is started on the first call and then kept warm.
"""

from ._errors import NanashiError, NanashiWarning
from ._frame import anonymize_frame
from ._options import DetectOptions, Options
from ._spans import Detection, Span
from ._text import anonymize, detect, reveal

__all__ = [
    "DetectOptions",
    "Detection",
    "NanashiError",
    "NanashiWarning",
    "Options",
    "Span",
    "anonymize",
    "anonymize_frame",
    "detect",
    "reveal",
]
