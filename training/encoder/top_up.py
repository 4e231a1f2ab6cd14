"""Teach the embedded encoder new notes on a processor, with no teacher but its former self."""

import argparse
import time
from pathlib import Path

import torch
from batches import UNKNOWN_STATE, Batch, Learner, batches_of, held_out_figures, rounds_of
from network import Network, load
from student import TEMPERATURE, in_stretches
from torch import Tensor
from torch.nn import functional

ROWS = 24
RATE = 1e-4
# How much of each step holds the network to what it said before, which is all that is left of the teachers.
FORMER_SHARE = 0.25
# The former self teaches only where its loss on the label is below this.
RIGHT_BELOW = 1.5


def loss_of(network: Network, former: Network, batch: Batch) -> Tensor:
    batch = in_stretches(batch)
    with torch.autocast("cpu", torch.bfloat16):
        with torch.no_grad():
            before = batch.read_by(former)[0]
        scores = batch.read_by(network)[0]
    was_right = functional.nll_loss(before, batch.state, ignore_index=UNKNOWN_STATE, reduction="none") < RIGHT_BELOW
    held = functional.cross_entropy(scores / TEMPERATURE, (before / TEMPERATURE).softmax(1), reduction="none")
    labelled = functional.nll_loss(scores, batch.state, ignore_index=UNKNOWN_STATE, reduction="none")
    return (labelled + FORMER_SHARE * TEMPERATURE**2 * held * was_right).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path, help="a packed folder with built-in.pt; topped-up.pt is saved in it")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    torch.manual_seed(1)
    network, former = load(args.lessons / "built-in.pt"), load(args.lessons / "built-in.pt")
    network.words.requires_grad_(False)
    held = [batch.without_frames() for batch in batches_of(args.lessons / "held.npz", ROWS)]
    learner = Learner(network.parameters(), RATE)
    for number, batches in enumerate(rounds_of(args.lessons, args.rounds, ROWS)):
        for i, batch in enumerate(batches):
            learner.step(loss_of(network, former, batch), (number + i / len(batches)) / args.rounds)
        print(time.strftime("%X"), f"round {number + 1}", flush=True)
    with torch.autocast("cpu", torch.bfloat16):
        print("before:", held_out_figures(former, held), "\nafter:", held_out_figures(network, held))
    network.save(args.lessons / "topped-up.pt")


if __name__ == "__main__":
    main()
