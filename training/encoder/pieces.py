"""Cut text into the encoder's word pieces, exactly as internal/detect/encoder does."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.pre_tokenizers import Split

SPACE = "▁"
# The pretrained vocabulary begins with <s>, <pad>, </s> and <unk>.
OPEN, PAD, CLOSE, UNKNOWN = range(4)
SPECIAL_COUNT = 4
JAPANESE = re.compile(r"[\u3041-\u30ff\u4e00-\u9fff]")

Vocabulary = list[tuple[str, float]]


@dataclass
class Piece:
    id: int
    start: int
    end: int
    opens_line: bool


class Cutter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.tokenizer = Tokenizer(Unigram(vocabulary, UNKNOWN, False))
        self.tokenizer.pre_tokenizer = Split(SPACE, "merged_with_next")

    def cut(self, text: str) -> list[Piece]:
        """Offsets leave out the space that a piece begins with; a lone space is dropped."""
        text = " " + without_shouting(text)
        encoding = self.tokenizer.encode(re.sub(r"\s", SPACE, text))
        pieces, opens_line = [], False
        for number, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            opens_line = opens_line or text[start] == "\n"
            start += text[start].isspace()
            if start < end:
                pieces.append(Piece(number, start - 1, end - 1, opens_line))
                opens_line = False
        return pieces


def without_shouting(text: str) -> str:
    """English in capitals falls into many meaningless pieces, so it is read in lower case."""
    upper, lower = len(re.findall("[A-Z]", text)), len(re.findall("[a-z]", text))
    if upper > 20 and upper > 3 * lower and not JAPANESE.search(text):
        return re.sub("[A-Z]+", lambda word: word[0].lower(), text)
    return text


def is_japanese_piece(piece: str) -> bool:
    try:
        piece.lstrip(SPACE).encode("cp932")
    except UnicodeEncodeError:
        return False
    return JAPANESE.search(piece) is not None


def prune(vocabulary: Vocabulary, texts: Iterable[str], size: int) -> list[int]:
    """Keep Japanese pieces, single letters and signs, and the other pieces that the texts use most."""
    cutter = Cutter(vocabulary)
    uses = Counter(piece.id for text in texts for piece in cutter.cut(text))
    kept = set(range(SPECIAL_COUNT))
    for number, (piece, _) in enumerate(vocabulary):
        letters = piece.lstrip(SPACE)
        if is_japanese_piece(piece) or len(letters) <= 1 and letters < "\u0250":
            kept.add(number)
    for number, _ in uses.most_common():
        if len(kept) < size:
            kept.add(number)
    return sorted(kept)
