"""Read the embedded encoder back, so that training can go on from it.

    restore.py FOLDER LESSONS

FOLDER is internal/detect/encoder. LESSONS gets the vocabulary and built-in.pt. This undoes export.py.
"""

import json
import struct
import sys
from collections import deque
from pathlib import Path

import torch
from network import PRETRAINED, WIDTH, Network
from torch import Tensor

SECTIONS_OF_A_LAYER = 16


class Sections:
    def __init__(self, content: bytes) -> None:
        self.rest: deque[bytearray] = deque()
        at = 0
        while at < len(content):
            end = at + 4 + struct.unpack_from("<I", content, at)[0]
            self.rest.append(bytearray(content[at + 4 : end]))
            at = end

    def next(self, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.frombuffer(self.rest.popleft(), dtype=dtype)

    def norm(self, name: str) -> dict[str, Tensor]:
        return {f"{name}.weight": self.next(), f"{name}.bias": self.next()}

    def matrix(self, name: str) -> dict[str, Tensor]:
        steps, scales = self.next(torch.int8), self.next()
        rows = steps.reshape(len(scales) // 64, -1, 64, 4).transpose(1, 2).reshape(len(scales), -1)
        return {f"{name}.weight": rows * scales[:, None], f"{name}.bias": self.next()}


def main() -> None:
    folder, lessons = map(Path, sys.argv[1:])
    file = Sections((folder / "encoder.bin").read_bytes())
    pieces, scores = file.rest.popleft().decode().split("\n"), file.next().tolist()
    entries = [[number, *entry] for number, entry in enumerate(zip(pieces, scores, strict=True))]
    (lessons / "vocabulary.json").write_text(json.dumps(entries))

    words = file.next(torch.int8).reshape(len(pieces), -1) * file.next()[:, None]
    hidden, head_size = words.shape[1], PRETRAINED["minilm"].head_size
    positions, opening = file.next().reshape(2, WIDTH, hidden)
    state = {"words.weight": words, "positions.weight": positions, "line_start": opening[0] - positions[0]}
    state |= file.norm("norm") | file.matrix("heads")
    layers = len(file.rest) // SECTIONS_OF_A_LAYER
    for number in range(layers):
        for name in "attend", "gather", "widen", "narrow":
            state |= file.matrix(f"layers.{number}.{name}")
        for name in "attention_norm", "output_norm":
            state |= file.norm(f"layers.{number}.{name}")
        for part in "weight", "bias":
            state[f"layers.{number}.attend.{part}"][:hidden] *= head_size**0.5
    network = Network(len(pieces), hidden, head_size, layers, 0.0)
    network.load_state_dict(state)
    network.save(lessons / "built-in.pt")


if __name__ == "__main__":
    main()
