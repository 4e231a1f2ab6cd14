"""Cut lessons into pieces and pack them into rows of one width.

    pack.py FOLDER [LESSON.jsonl...]

FOLDER comes from `go run ./training/crf -lessons`. The first run chooses the vocabulary
and leaves it there. Each lesson, by default all in FOLDER, gets a .npz file beside it.
"""

import json
import random
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy
from network import PRETRAINED, WIDTH
from numpy.typing import NDArray
from pieces import CLOSE, OPEN, PAD, Cutter, Piece, Vocabulary, prune

# At most; the texts use about 46,000 pieces.
VOCABULARY_SIZE = 56_000
LONGEST = WIDTH - 2


@dataclass
class Chunk:
    pieces: list[Piece]
    ends_sentence: list[bool]
    # For each unit: the places of its two heads among the chunk's, its state, its number in the lesson, and its fold.
    units: NDArray[numpy.int64]


def windows_of(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def fold_of(window: dict[str, Any]) -> int:
    """A hash of the document's id, which can be dealt evenly into 2 to 6 folds."""
    return zlib.crc32(window["id"].encode()) % 120


def read_vocabulary(folder: Path) -> tuple[list[int], Vocabulary]:
    """Return the pretrained numbers of the pieces, and the pieces."""
    entries = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))
    return [number for number, _, _ in entries], [(piece, score) for _, piece, score in entries]


def choose_vocabulary(folder: Path) -> None:
    whole = json.loads(PRETRAINED["xlmr"].file("tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    paths = [folder / "unlabelled.jsonl", *islice(sorted(folder.glob("round-*.jsonl")), 3)]
    texts = (window["text"] for path in paths for window in windows_of(path))
    kept = prune([(piece, score) for piece, score in whole], texts, VOCABULARY_SIZE)
    (folder / "vocabulary.json").write_text(json.dumps([[number, *whole[number]] for number in kept]))


def cut_points(ends_sentence: list[bool]) -> list[int]:
    """Cut where a line or sentence ends, if there is one in the second half of the room."""
    cuts = [0]
    while len(ends_sentence) - cuts[-1] > LONGEST:
        limit = cuts[-1] + LONGEST
        cuts.append(next((i for i in range(limit, limit - LONGEST // 2, -1) if ends_sentence[i - 1]), limit))
    return [*cuts, len(ends_sentence)]


def chunks_of(window: dict[str, Any], cutter: Cutter, first_unit: int) -> Iterator[Chunk]:
    text, pieces = window["text"], cutter.cut(window["text"])
    if not pieces or not window["units"]:
        return
    ends_sentence = [text[p.end - 1] in "。." or after.opens_line for p, after in pairwise(pieces)] + [True]
    starts, ends = numpy.array([(p.start, p.end) for p in pieces]).T
    start, end, state = numpy.array(window["units"]).T
    first = numpy.searchsorted(ends, start, "right").clip(max=len(pieces) - 1)
    last = numpy.searchsorted(ends, end).clip(max=len(pieces) - 1)
    held = (starts[first] <= start) & (end <= ends[last])  # A line break lies in no piece.
    opening, closing = 4 * first + (starts[first] == start), 4 * last + 2 + (ends[last] == end)
    fold = numpy.full(len(start), fold_of(window))
    units = numpy.stack([opening, closing, state, first_unit + numpy.arange(len(start)), fold], 1)
    for begin, stop in pairwise(cut_points(ends_sentence)):
        inside = units[held & (first >= begin) & (last < stop)]
        inside[:, :2] -= 4 * begin
        yield Chunk(pieces[begin:stop], ends_sentence[begin:stop], inside)


def rows_of(chunks: list[Chunk]) -> list[list[Chunk]]:
    """The longest chunks go first, each into the fullest row that has room."""
    by_room: list[list[list[Chunk]]] = [[] for _ in range(WIDTH + 1)]
    for chunk in sorted(chunks, key=lambda c: -len(c.pieces)):
        need = len(chunk.pieces) + 2
        room = next((room for room in range(need, WIDTH) if by_room[room]), WIDTH)
        row = by_room[room].pop() if by_room[room] else []
        by_room[room - need].append([*row, chunk])
    rows = [row for same in by_room for row in same]
    random.Random(1).shuffle(rows)
    return rows


def pack(vocabulary: Vocabulary, path: Path) -> None:
    cutter, count = Cutter(vocabulary), 0
    chunks: list[Chunk] = []
    for window in windows_of(path):
        chunks += chunks_of(window, cutter, count)
        count += len(window["units"])
    rows = rows_of(chunks)
    ids = numpy.full((len(rows), WIDTH), PAD, numpy.int32)
    opens_line, starts, ends_sentence = (numpy.zeros(ids.shape, bool) for _ in range(3))
    units = [numpy.zeros((0, 5), numpy.int64)]
    for r, row in enumerate(rows):
        at = 0
        for chunk in row:
            end = at + len(chunk.pieces) + 2
            ids[r, at:end] = [OPEN, *(p.id for p in chunk.pieces), CLOSE]
            opens_line[r, at + 1 : end - 1] = [p.opens_line for p in chunk.pieces]
            ends_sentence[r, at + 1 : end - 1] = chunk.ends_sentence
            starts[r, at] = True
            chunk.units[:, :2] += 4 * (r * WIDTH + at + 1)
            units.append(chunk.units)
            at = end
        starts[r, at:] = True
    numpy.savez(
        path.with_suffix(".npz"),
        ids=ids,
        opens_line=opens_line,
        starts=starts,
        ends_sentence=ends_sentence,
        units=numpy.concatenate(units).astype(numpy.int32),
        count=count,
    )


def main() -> None:
    folder = Path(sys.argv[1])
    if not (folder / "vocabulary.json").exists():
        choose_vocabulary(folder)
    paths = [Path(name) for name in sys.argv[2:]] or sorted(folder.glob("*.jsonl"))
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(pack, read_vocabulary(folder)[1]), paths))


if __name__ == "__main__":
    main()
