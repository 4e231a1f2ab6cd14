"""Teach small networks the teachers' probabilities. Several can learn at once, to be compared."""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

import torch
from batches import UNKNOWN_STATE, Batch, Learner, batches_of, held_out_figures, rounds_of
from network import DEVICE, PRETRAINED, WIDTH, Network, load, start_from
from pack import read_vocabulary
from pieces import JAPANESE, SPACE, SPECIAL_COUNT, Vocabulary
from torch import Tensor, nn
from torch.nn import functional

ROWS = 192
# At 4e-4, twelve layers learn nothing.
RATE = 2.5e-4
# Above 1, the teachers' small probabilities count too.
TEMPERATURE = 2.0
# The outputs of these layers of the first teacher are learned as well, less and less as training goes on.
MIMICKED_LAYERS, MIMICKED_SHARE = (6, 11), 0.4
LABEL_SHARE = 0.3
UNLABELLED_SHARE = 0.2


class Scrambler:
    """Puts random pieces into some rows, so that the teachers show what they know of the whole vocabulary."""

    ROW_SHARE, PIECE_SHARE = 0.3, 0.08

    def __init__(self, vocabulary: Vocabulary) -> None:
        def kind(number: int, piece: str) -> int:
            if number < SPECIAL_COUNT or not piece.lstrip(SPACE).isalpha():
                return 0
            return 1 + 2 * bool(JAPANESE.search(piece)) + piece.startswith(SPACE)

        self.kinds = torch.tensor([kind(number, piece) for number, (piece, _) in enumerate(vocabulary)], device=DEVICE)
        self.by_kind, self.counts = self.kinds.argsort(), self.kinds.bincount()
        self.firsts = self.counts.cumsum(0) - self.counts

    def scramble(self, batch: Batch) -> Batch:
        kinds, rows = self.kinds[batch.ids], torch.rand(len(batch.ids), device=DEVICE) < self.ROW_SHARE
        draws, picks = torch.rand(2, *batch.ids.shape, device=DEVICE)
        others = self.by_kind[self.firsts[kinds] + (picks * (self.counts[kinds] - 1)).long()]
        ids = torch.where(rows[:, None] & (kinds > 0) & (draws < self.PIECE_SHARE), others, batch.ids)
        return replace(batch, ids=ids, state=batch.state.masked_fill(rows[batch.opening // (4 * WIDTH)], UNKNOWN_STATE))


def in_stretches(batch: Batch) -> Batch:
    """Cut half of the rows short, as the program reads only around what the CRF doubts."""
    batch = batch.without_frames()
    chances = torch.where(batch.ends_sentence.roll(1, 1), 0.6, 0.02)
    rows = torch.rand(len(chances), 1, device=DEVICE) < 0.5
    return replace(batch, starts=batch.starts | rows & (torch.rand_like(chances) < chances))


@torch.no_grad()
def ask(teachers: list[Network], batch: Batch) -> tuple[Tensor, Tensor]:
    answers = [batch.read_by(teacher) for teacher in teachers]
    softened = torch.stack([(scores / TEMPERATURE).softmax(1) for scores, _ in answers]).mean(0)
    inner = torch.cat([answers[0][1][layer] for layer in MIMICKED_LAYERS], -1).flatten(0, 1)
    return softened, functional.batch_norm(inner, None, None, training=True)


class Student:
    def __init__(self, name: str, kept: list[int], mimicked_size: int) -> None:
        source, layers = name.split("-")
        self.name, self.network = name, start_from(PRETRAINED[source], kept, int(layers), 0.0)
        self.projection = nn.Linear(self.network.words.embedding_dim, mimicked_size).to(DEVICE)
        self.learner = Learner(nn.ModuleList([self.network, self.projection]).parameters(), RATE)

    def learn(self, batch: Batch, softened: Tensor, inner: Tensor, done: float) -> None:
        scores, outputs = batch.read_by(self.network)
        loss = TEMPERATURE**2 * functional.cross_entropy(scores / TEMPERATURE, softened)
        labelled = functional.nll_loss(scores, batch.state, ignore_index=UNKNOWN_STATE, reduction="sum") / len(scores)
        mimicked = functional.mse_loss(self.projection(outputs[-1].flatten(0, 1)), inner)
        self.learner.step(loss + LABEL_SHARE * labelled + MIMICKED_SHARE * (1 - done) * mimicked, done)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path, help="a folder that pack.py has packed; the students are saved in it")
    parser.add_argument("teachers", type=Path, nargs="+")
    parser.add_argument("--students", nargs="+", default=["minilm-8"], help="a pretrained model and its first layers")
    parser.add_argument("--rounds", type=int, default=115)
    args = parser.parse_args()

    torch.manual_seed(1)
    torch.set_float32_matmul_precision("high")
    kept, vocabulary = read_vocabulary(args.lessons)
    teachers, scrambler, shuffle = [load(path) for path in args.teachers], Scrambler(vocabulary), random.Random(1)
    students = [Student(name, kept, len(MIMICKED_LAYERS) * teachers[0].words.embedding_dim) for name in args.students]
    unlabelled = batches_of(args.lessons / "unlabelled.npz", ROWS)[:-1]
    held = [batch.without_frames() for batch in batches_of(args.lessons / "held.npz", ROWS)]
    for number, labelled in enumerate(rounds_of(args.lessons, args.rounds, ROWS)):
        batches = labelled + shuffle.sample(unlabelled, round(UNLABELLED_SHARE * len(unlabelled)))
        shuffle.shuffle(batches)
        for i, batch in enumerate(map(scrambler.scramble, batches)):
            softened, inner = ask(teachers, batch)
            for student in students:
                student.learn(in_stretches(batch), softened, inner, (number + i / len(batches)) / args.rounds)
        if (args.rounds - 1 - number) % 8 == 0:
            for student in students:
                print(
                    time.strftime("%X"), student.name, number + 1, held_out_figures(student.network, held), flush=True
                )
    for student in students:
        student.network.save(args.lessons / f"{student.name}.pt")


if __name__ == "__main__":
    main()
