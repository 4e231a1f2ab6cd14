"""Fine-tune xlm-roberta-base to give each unit a probability for each of the CRF's states."""

import argparse
import time
from pathlib import Path

import torch
from batches import UNKNOWN_STATE, Learner, batches_of, held_out_figures, label_loss, rounds_of
from network import PRETRAINED, start_from
from pack import read_vocabulary

ROWS = 96
RATE = 7e-5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path, help="a folder that pack.py has packed")
    parser.add_argument("out", type=Path)
    parser.add_argument("--rounds", type=int, default=9, help="held-out loss stops falling at about this many")
    parser.add_argument("--seed", type=int, default=0, help="another seed also reads other rounds")
    parser.add_argument("--without", type=int, nargs=2, metavar=("FOLD", "FOLDS"), help="ignore one fold's labels")
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_float32_matmul_precision("high")
    network = start_from(PRETRAINED["xlmr"], read_vocabulary(args.lessons)[0], 12, 0.1)
    # Frozen embeddings keep the words that the corpus lacks beside those that it has.
    network.words.requires_grad_(False)
    rounds = rounds_of(args.lessons, args.rounds, ROWS, args.seed * args.rounds)
    held, learner = batches_of(args.lessons / "held.npz", ROWS), Learner(network.parameters(), RATE)
    for number, batches in enumerate(rounds):
        network.train()
        for i, batch in enumerate(batches):
            state = batch.state
            if args.without:
                state = state.masked_fill(batch.fold % args.without[1] == args.without[0], UNKNOWN_STATE)
            learner.step(label_loss(batch.read_by(network)[0], state), (number + i / len(batches)) / len(rounds))
        print(time.strftime("%X"), f"round {number + 1}:", held_out_figures(network.eval(), held), flush=True)
    network.save(args.out)


if __name__ == "__main__":
    main()
