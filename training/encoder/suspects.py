"""List the places where a teacher is sure that the corpus's label is wrong.

    suspects.py LESSON.jsonl ANSWERS [FOLD FOLDS]

The teacher must not have learned these labels: name the fold that teacher.py went --without.
"""

import sys
from pathlib import Path

import numpy
from network import IDENTIFIER_STATES, STATES
from pack import fold_of, windows_of

SURE = 0.97
CONTEXT = 25


def main() -> None:
    fold, folds = map(int, sys.argv[3:] or (0, 1))
    answers = numpy.fromfile(sys.argv[2], numpy.uint8).reshape(-1, STATES)
    for window in windows_of(Path(sys.argv[1])):
        units = numpy.array(window["units"]).reshape(-1, 3)
        opinions, answers = answers[: len(units)], answers[len(units) :]
        if fold_of(window) % folds != fold:
            continue
        belief = numpy.exp(opinions[:, IDENTIFIER_STATES] / -8).sum(1)
        marked = numpy.isin(units[:, 2], IDENTIFIER_STATES)
        for advice, suspect in ("mark", ~marked & (belief > SURE)), ("unmark", marked & (belief < 1 - SURE)):
            for first, stop in numpy.flatnonzero(numpy.diff(suspect, prepend=False, append=False)).reshape(-1, 2):
                text, start, end = window["text"], units[first, 0], units[stop - 1, 1]
                shown = f"{text[max(start - CONTEXT, 0) : start]}⟦{text[start:end]}⟧{text[end : end + CONTEXT]}"
                print(window["id"], advice, repr(shown))


if __name__ == "__main__":
    main()
