"""Feed packed lessons to a network, and take the steps of training."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy
import torch
from network import DEVICE, IDENTIFIER_STATES, NAME_STATES, STATES, WIDTH, Network
from pieces import CLOSE
from torch import Tensor
from torch.nn import functional

UNKNOWN_STATE = -1


@dataclass
class Batch:
    ids: Tensor
    opens_line: Tensor
    starts: Tensor
    ends_sentence: Tensor
    # One value for each unit; see pack.Chunk.
    opening: Tensor
    closing: Tensor
    state: Tensor
    number: Tensor
    fold: Tensor

    def without_frames(self) -> "Batch":
        """Hide the opening and closing pieces. The student does without them, which saves it two rows a stretch."""
        frame = self.ids <= CLOSE
        return replace(self, starts=frame | frame.roll(1, 1))

    def read_by(self, network: Network) -> tuple[Tensor, list[Tensor]]:
        """Return each unit's log probabilities, and each layer's output."""
        outputs = network(self.ids, self.opens_line, self.starts)
        heads = network.heads(outputs[-1]).view(-1, STATES).float()
        return (heads.index_select(0, self.opening) + heads.index_select(0, self.closing)).log_softmax(1), outputs


def batches_of(path: Path, rows: int) -> list[Batch]:
    """Every batch has the same shape, for which the layers are compiled."""
    saved = numpy.load(path)
    units, count = saved["units"], len(saved["ids"])
    size = 4 * WIDTH * rows
    numbers = units[:, 0] // size
    bounds = numpy.searchsorted(numbers, numpy.arange(1, -(-count // rows))).tolist()
    units[:, :2] -= size * numbers[:, None]
    grids = [
        torch.from_numpy(numpy.pad(saved[name], ((0, -count % rows), (0, 0)))).to(DEVICE).split(rows)
        for name in ("ids", "opens_line", "starts", "ends_sentence")
    ]
    columns = [column.tensor_split(bounds) for column in torch.from_numpy(units).to(DEVICE).long().T.contiguous()]
    return [Batch(*parts) for parts in zip(*grids, *columns, strict=True)]


def rounds_of(folder: Path, count: int, rows: int, skip: int = 0) -> list[list[Batch]]:
    """The lessons come round again if there are fewer than count. A round's last batch is partly empty, and left out."""
    paths = sorted(folder.glob("round-*.npz"))
    paths = (paths[skip:] + paths[:skip])[:count]
    rounds = [batches_of(path, rows)[:-1] for path in paths]
    return [rounds[i % len(rounds)] for i in range(count)]


def label_loss(log_probabilities: Tensor, state: Tensor) -> Tensor:
    return functional.nll_loss(log_probabilities, state, ignore_index=UNKNOWN_STATE)


@torch.no_grad()
def held_out_figures(network: Network, batches: Iterable[Batch]) -> str:
    scored = [(batch.read_by(network)[0], batch.state) for batch in batches]
    scores, state = (torch.cat(parts) for parts in zip(*scored, strict=True))
    names, identifiers = (torch.tensor(states, device=DEVICE) for states in (NAME_STATES, IDENTIFIER_STATES))
    found = scores[:, identifiers].exp().sum(1) >= 0.15
    missed = (~found & torch.isin(state, names)).sum()
    needless = (found & ~torch.isin(state, identifiers) & (state != UNKNOWN_STATE)).sum()
    return (
        f"held-out loss {label_loss(scores, state):.5f}, units of names missed {missed}, needlessly masked {needless}"
    )


class Learner:
    """AdamW with a rate that rises for a twentieth of the steps, and then falls to nothing."""

    def __init__(self, parameters: Iterator[torch.nn.Parameter], rate: float) -> None:
        self.parameters, self.rate = [p for p in parameters if p.requires_grad], rate
        self.optimizer = torch.optim.AdamW(self.parameters, rate, (0.9, 0.98), 1e-7, fused=True)

    def step(self, loss: Tensor, done: float) -> None:
        self.optimizer.param_groups[0]["lr"] = self.rate * min(done / 0.05, (1 - done) / 0.95)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
