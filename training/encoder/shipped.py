"""Read the embedded encoder back into weights, so that training can go on from it. export.py is the reverse."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy
import torch

HEAD_SIZE = 32


def sections_of(path: Path) -> Iterator[bytes]:
    content, at = path.read_bytes(), 0
    while at < len(content):
        (length,) = struct.unpack_from("<I", content, at)
        yield content[at + 4 : at + 4 + length]
        at += 4 + length


def floats(section: bytes) -> torch.Tensor:
    return torch.tensor(numpy.frombuffer(section, "<f4"))


def matrix(sections: Iterator[bytes]) -> tuple[torch.Tensor, torch.Tensor]:
    steps = torch.tensor(numpy.frombuffer(next(sections), "i1"))
    scales, bias = floats(next(sections)), floats(next(sections))
    rows = steps.reshape(len(scales) // 64, -1, 64, 4).transpose(1, 2).reshape(len(scales), -1)
    return rows * scales[:, None], bias


def pieces_of(path: Path) -> list[str]:
    return next(sections_of(path)).decode().split("\n")


def restore(state: dict[str, torch.Tensor], path: Path, layers: int) -> None:
    """Overwrite a model's state. The word embeddings were frozen, so the pretrained ones are better than a copy."""
    sections = sections_of(path)
    for _ in range(4):
        next(sections)

    def put(name: str, weight: torch.Tensor, bias: torch.Tensor) -> None:
        state[name + ".weight"].copy_(weight)
        state[name + ".bias"].copy_(bias)

    def put_norm(name: str) -> None:
        put(name, floats(next(sections)), floats(next(sections)))

    positions = state["encoder.embeddings.position_embeddings.weight"]
    places = floats(next(sections)).reshape(2, -1, positions.shape[1])
    positions[: places.shape[1]] = places[0]
    state["encoder.embeddings.token_type_embeddings.weight"].copy_(places[:, 0] - places[0, 0])
    put_norm("encoder.embeddings.LayerNorm")
    put("heads", *matrix(sections))
    for number in range(layers):
        layer = f"encoder.encoder.layer.{number}."
        weights, biases = (part.chunk(3) for part in matrix(sections))
        for name, weight, bias in zip(("query", "key", "value"), weights, biases, strict=True):
            scale = HEAD_SIZE**0.5 if name == "query" else 1
            put(layer + "attention.self." + name, weight * scale, bias * scale)
        for name in "attention.output.dense", "intermediate.dense", "output.dense":
            put(layer + name, *matrix(sections))
        put_norm(layer + "attention.output.LayerNorm")
        put_norm(layer + "output.LayerNorm")
