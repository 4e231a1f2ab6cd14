"""Group words by meaning, so that the tagger can treat an unseen word like its neighbours.

    build.py OUT VOCAB_DIR...

Each VOCAB_DIR is the `vocab` folder of a spaCy package, of which only the word
vectors are read. The output's layout is described in internal/lang/wordclass.
"""

import json
import sys
import unicodedata
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import StringStore

# Groups at three levels of detail, with the bit at which each is stored.
LEVELS = ((32, 0), (256, 5), (2048, 13))
RARITY_SHIFT = 24
CAPITAL_RARITY_SHIFT = 28
SAMPLE = 80_000
ROUNDS = 12


def word_hash(word: str) -> int:
    """FNV-1a over code points, as wordclass.Lookup computes it."""
    value = 2166136261
    for char in word:
        value = ((value ^ ord(char)) * 16777619) & 0xFFFFFFFF
    return value


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return scaled


def nearest(vectors: NDArray[np.float32], centres: NDArray[np.float32]) -> NDArray[np.intp]:
    blocks = np.array_split(vectors, len(vectors) // 8192 + 1)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def cluster(vectors: NDArray[np.float32], groups: int) -> NDArray[np.intp]:
    """Spherical k-means, fitted on a sample that favours the frequent words."""
    random = np.random.default_rng(groups)
    odds = 1 / np.sqrt(np.arange(len(vectors)) + 1000.0)
    size = min(SAMPLE, len(vectors))
    sample = vectors[random.choice(len(vectors), size, replace=False, p=odds / odds.sum())]
    centres = sample[random.choice(size, groups, replace=False)]
    for _ in range(ROUNDS):
        sums = centres * np.float32(1e-3)
        np.add.at(sums, nearest(sample, centres), sample)
        centres = unit(sums)
    return nearest(vectors, centres)


def classes(vocab: Path) -> dict[str, int]:
    vectors = unit(np.load(vocab / "vectors"))
    vectors = unit(vectors - vectors.mean(axis=0))
    packed = np.sum([cluster(vectors, groups) << shift for groups, shift in LEVELS], axis=0)
    keys = StringStore()
    words = {keys.add(word): word for word in json.loads((vocab / "strings.json").read_text())}
    # The keys are stored in order of frequency.
    rows = [(words[key], row) for key, row in srsly.read_msgpack(vocab / "key2row").items() if key in words]
    japanese = sum(not word.isascii() for word, _ in rows) > len(rows) / 2
    table: dict[str, int] = {}
    for rank, (word, row) in enumerate(rows):
        if not word.isalpha() or len(word) > 20 or (max(word) >= "\u3000") != japanese:
            continue
        rarity = min(15, max(1, rank.bit_length() - 5))
        shift = CAPITAL_RARITY_SHIFT if word[0].isupper() else RARITY_SHIFT
        key = unicodedata.normalize("NFKC", word).lower()
        value = table.get(key, int(packed[row]))
        if not value >> shift & 15:
            table[key] = value | rarity << shift
    return table


def main() -> None:
    table = {word_hash(word): value for vocab in sys.argv[2:] for word, value in classes(Path(vocab)).items()}
    np.array(sorted(table.items()), dtype="<u4").tofile(sys.argv[1])


if __name__ == "__main__":
    main()
