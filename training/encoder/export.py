"""Write a trained encoder as the file that nanashi embeds, with reference outputs for its test.

    export.py CHECKPOINT FOLDER

FOLDER is internal/detect/encoder, whose weights.go describes the layout.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from pieces import Cutter, Vocabulary
from train import LAYERS, LONGEST, load_pretrained, piece_scores

# See kernel.NewMatrix for the range and the layout of a matrix.
LARGEST_WEIGHT = 63
REFERENCE_TEXTS = (
    "長女の纐纈澪さん(𠮷田)に説明。\n\n  青葉台クリニックへ転院、Parkinson病の既往あり。",
    "Seen by Dr. Okafor at St. Mary's;\tcall 415-555-0132.\nFoley out.",
    "PT WITH CHF, DAUGHTER HOPE LIVES IN SHREVEPORT",
)


def floats(values: torch.Tensor) -> bytes:
    raw: bytes = values.numpy().astype("<f4").tobytes()
    return raw


def quantized(weight: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
    scales = weight.abs().amax(dim=1).clamp(min=1e-9) / largest
    return (weight / scales[:, None]).round().to(torch.int8), scales


def matrix(weight: torch.Tensor, bias: torch.Tensor) -> Iterator[bytes]:
    steps, scales = quantized(weight, LARGEST_WEIGHT)
    yield steps.reshape(len(steps) // 64, 64, -1, 4).transpose(1, 2).numpy().tobytes()
    yield floats(scales)
    yield floats(bias)


def sections(state: dict[str, torch.Tensor], vocabulary: Vocabulary, layers: int) -> Iterator[bytes]:
    def pair(name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return state[name + ".weight"], state[name + ".bias"]

    yield "\n".join(piece for piece, _ in vocabulary).encode()
    yield floats(torch.tensor([score for _, score in vocabulary]))
    steps, scales = quantized(state["encoder.embeddings.word_embeddings.weight"], 127)
    yield steps.numpy().tobytes()
    yield floats(scales)
    places = state["encoder.embeddings.position_embeddings.weight"][: LONGEST + 2]
    yield floats(places + state["encoder.embeddings.token_type_embeddings.weight"][:, None])
    yield from map(floats, pair("encoder.embeddings.LayerNorm"))
    yield from matrix(*pair("heads"))
    for number in range(layers):
        layer = f"encoder.encoder.layer.{number}."
        query, key, value = (pair(layer + "attention.self." + part) for part in ("query", "key", "value"))
        # The queries take in the division by the root of the head size.
        yield from matrix(*(torch.cat([q / 32**0.5, k, v]) for q, k, v in zip(query, key, value, strict=True)))
        for name in "attention.output.dense", "intermediate.dense", "output.dense":
            yield from matrix(*pair(layer + name))
        for name in "attention.output.LayerNorm", "output.LayerNorm":
            yield from map(floats, pair(layer + name))


def reference(model: torch.nn.ModuleDict, cutter: Cutter, text: str) -> dict[str, object]:
    pieces = cutter.cut(text)
    scores = piece_scores(model, [pieces])[0, 1:-1, 1].tolist()
    return {
        "text": text,
        "pieces": [
            {"id": p.id, "start": p.start, "end": p.end, "scores": [round(score, 2) for score in row]}
            for p, row in zip(pieces, scores, strict=True)
        ],
    }


def main() -> None:
    saved, folder = torch.load(sys.argv[1]), Path(sys.argv[2])
    parts = sections(saved["model"], saved["vocabulary"], LAYERS)
    (folder / "encoder.bin").write_bytes(b"".join(struct.pack("<I", len(part)) + part for part in parts))
    model = load_pretrained(saved["kept"]).eval()
    model.load_state_dict(saved["model"])
    cutter = Cutter(saved["vocabulary"])
    outputs = [reference(model, cutter, text) for text in REFERENCE_TEXTS]
    (folder / "testdata" / "reference.json").write_text(
        json.dumps(outputs, ensure_ascii=False) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main()
