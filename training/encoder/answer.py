"""Write what networks say, on average, of each unit of lessons, as tagger.Opinion."""

import argparse
from pathlib import Path

import numpy
import torch
from batches import batches_of
from network import DEVICE, STATES, Network, load
from teacher import ROWS

LEAST = 128  # Eighths of a log probability; nothing is held less likely than this.


@torch.no_grad()
def answer(networks: list[Network], lesson: Path, frames: bool) -> bytes:
    # What lies in no piece, a line break, belongs to no span.
    opinions = torch.full((int(numpy.load(lesson)["count"]), STATES), LEAST, dtype=torch.uint8, device=DEVICE)
    opinions[:, 0] = 0
    for batch in batches_of(lesson, ROWS):
        shown = batch if frames else batch.without_frames()
        mean = torch.stack([shown.read_by(network)[0].exp() for network in networks]).mean(0)
        opinions[batch.number] = (-8 * mean.log()).round().clamp(0, LEAST).to(torch.uint8)
    raw: bytes = opinions.cpu().numpy().tobytes()
    return raw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the answers to LESSON.npz go to LESSON.NAME")
    parser.add_argument("lessons", type=Path, nargs="+")
    parser.add_argument("--networks", type=Path, nargs="+", required=True)
    parser.add_argument("--student", action="store_true", help="the networks are students")
    args = parser.parse_args()
    networks = [load(path) for path in args.networks]
    for lesson in args.lessons:
        lesson.with_suffix("." + args.name).write_bytes(answer(networks, lesson, not args.student))


if __name__ == "__main__":
    main()
