"""Write a student as the file that nanashi embeds, with reference outputs for its test.

    export.py LESSONS STUDENT.pt FOLDER

FOLDER is internal/detect/encoder, whose weights.go describes the layout.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from network import DEVICE, STATES, Network, load
from pack import read_vocabulary
from pieces import Cutter, Vocabulary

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


def sections(network: Network, vocabulary: Vocabulary) -> Iterator[bytes]:
    state = {name: weight.cpu() for name, weight in network.state_dict().items()}
    _, hidden, head_size, layers = network.shape

    def pair(name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return state[name + ".weight"], state[name + ".bias"]

    yield "\n".join(piece for piece, _ in vocabulary).encode()
    yield floats(torch.tensor([score for _, score in vocabulary]))
    steps, scales = quantized(state["words.weight"], 127)
    yield steps.numpy().tobytes()
    yield floats(scales)
    yield floats(torch.cat([state["positions.weight"], state["positions.weight"] + state["line_start"]]))
    yield from map(floats, pair("norm"))
    yield from matrix(*pair("heads"))
    # The queries take in the division by the root of the head size.
    divisors = torch.ones(3 * hidden)
    divisors[:hidden] = head_size**0.5
    for number in range(layers):
        weight, bias = pair(f"layers.{number}.attend")
        yield from matrix(weight / divisors[:, None], bias / divisors)
        for name in "gather", "widen", "narrow":
            yield from matrix(*pair(f"layers.{number}.{name}"))
        for name in "attention_norm", "output_norm":
            yield from map(floats, pair(f"layers.{number}.{name}"))


@torch.no_grad()
def reference(network: Network, cutter: Cutter, text: str) -> dict[str, object]:
    pieces = cutter.cut(text)
    ids, opens_line = torch.tensor([[[p.id for p in pieces]], [[p.opens_line for p in pieces]]], device=DEVICE)
    outputs = network(ids, opens_line, torch.zeros_like(ids))
    scores = network.heads(outputs[-1])[0, :, STATES : 2 * STATES].tolist()
    return {
        "text": text,
        "pieces": [
            {"id": p.id, "start": p.start, "end": p.end, "scores": [round(score, 2) for score in row]}
            for p, row in zip(pieces, scores, strict=True)
        ],
    }


def main() -> None:
    lessons, student, folder = map(Path, sys.argv[1:])
    vocabulary, network = read_vocabulary(lessons)[1], load(student)
    parts = sections(network, vocabulary)
    (folder / "encoder.bin").write_bytes(b"".join(struct.pack("<I", len(part)) + part for part in parts))
    outputs = [reference(network, Cutter(vocabulary), text) for text in REFERENCE_TEXTS]
    (folder / "testdata" / "reference.json").write_text(
        json.dumps(outputs, ensure_ascii=False) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main()
