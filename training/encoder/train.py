"""Fine-tune the encoder to give each position a score for each of the CRF's states.

    train.py EXAMPLES.jsonl CHECKPOINT [ENCODER.bin]

EXAMPLES comes from `go run ./training/crf -examples`. Training goes on from
CHECKPOINT if that exists. Otherwise it starts from ENCODER.bin, with its
vocabulary, or from the pretrained model.
"""

import json
import random
import sys
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from pieces import CLOSE, OPEN, PAD, Cutter, Piece, Vocabulary, prune
from shipped import pieces_of, restore
from transformers import AutoModel, AutoTokenizer

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
LAYERS = 8
VOCABULARY_SIZE = 40_000
STATES = 32
LONGEST = 126
BATCH_PIECES = 1400
RATE = 2.5e-4
# Weights that are already tuned need smaller steps.
FURTHER_RATE = 1.6e-4
WARM_UP = 0.04
# Emulated, bfloat16 is many times slower than float32.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass
class Chunk:
    pieces: list[Piece]
    # For each unit: the piece and head of its first character, those of its last, and its state.
    units: list[tuple[int, int, int, int, int]]


def cut_points(text: str, pieces: list[Piece]) -> list[int]:
    """Cut where a line or sentence ends, if there is one in the second half of the room."""
    cuts = [0]
    while len(pieces) - cuts[-1] > LONGEST:
        limit = cuts[-1] + LONGEST
        ends = (
            i
            for i in range(limit, limit - LONGEST // 2, -1)
            if pieces[i].opens_line or text[pieces[i - 1].end - 1] in "。."
        )
        cuts.append(next(ends, limit))
    return [*cuts, len(pieces)]


def chunks_of(example: dict[str, Any], cutter: Cutter) -> list[Chunk]:
    pieces = cutter.cut(example["text"])
    cuts = cut_points(example["text"], pieces)
    chunks = []
    for first, end in pairwise(cuts):
        part = pieces[first:end]
        holder = {offset: i for i, piece in enumerate(part) for offset in range(piece.start, piece.end)}
        # Heads 0 and 1 score a unit that starts inside or with its piece; 2 and 3 one that ends so.
        units = [
            (i + 1, int(part[i].start == start), j + 1, 2 + int(part[j].end == stop), state)
            for start, stop, state in example["targets"]
            if (i := holder.get(start)) is not None and (j := holder.get(stop - 1)) is not None
        ]
        if units:
            chunks.append(Chunk(part, units))
    return chunks


def batches_of(chunks: list[Chunk], shuffle: random.Random) -> list[list[Chunk]]:
    """Chunks of like length go together, so that little is padding."""
    batches: list[list[Chunk]] = [[]]
    for chunk in sorted(chunks, key=lambda c: len(c.pieces) + 6 * shuffle.random()):
        if (len(batches[-1]) + 1) * (len(chunk.pieces) + 2) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(chunk)
    shuffle.shuffle(batches)
    return batches


def inputs_of(batch: list[list[Piece]]) -> dict[str, torch.Tensor]:
    width = max(map(len, batch))
    ids = torch.tensor([[OPEN, *(p.id for p in row), CLOSE] + [PAD] * (width - len(row)) for row in batch])
    types = torch.tensor([[0, *(int(p.opens_line) for p in row)] + [0] * (width - len(row) + 1) for row in batch])
    return {"input_ids": ids, "token_type_ids": types, "attention_mask": ids != PAD}


def load_pretrained(kept: list[int]) -> torch.nn.ModuleDict:
    encoder = AutoModel.from_pretrained(
        PRETRAINED,
        revision=REVISION,
        num_hidden_layers=LAYERS,
        add_pooling_layer=False,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    # Frozen embeddings keep words that the corpus lacks beside those that it has.
    embeddings = encoder.embeddings
    embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(embeddings.word_embeddings.weight[kept])
    embeddings.dropout.p = 0.1
    # The second token type is put to use for a piece that opens a line.
    embeddings.token_type_embeddings.weight.data[1] = embeddings.token_type_embeddings.weight.data[0]
    return torch.nn.ModuleDict({"encoder": encoder, "heads": torch.nn.Linear(encoder.config.hidden_size, 4 * STATES)})


def piece_scores(model: torch.nn.ModuleDict, batch: list[list[Piece]]) -> torch.Tensor:
    scores: torch.Tensor = model["heads"](model["encoder"](**inputs_of(batch)).last_hidden_state)
    return scores.float().unflatten(-1, (4, STATES))


def loss_of(model: torch.nn.ModuleDict, batch: list[Chunk]) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        scores = piece_scores(model, [chunk.pieces for chunk in batch])
    row, first, opening, last, closing, state = torch.tensor([(i, *u) for i, c in enumerate(batch) for u in c.units]).T
    return torch.nn.functional.cross_entropy(scores[row, first, opening] + scores[row, last, closing], state)


def train(examples: list[dict[str, Any]], checkpoint: Path, start: Path | None) -> None:
    torch.manual_seed(1)
    tokenizer = AutoTokenizer.from_pretrained(PRETRAINED, revision=REVISION).backend_tokenizer
    whole: Vocabulary = [(piece, score) for piece, score in json.loads(tokenizer.to_str())["model"]["vocab"]]
    saved = torch.load(checkpoint) if checkpoint.exists() else None
    if start:
        numbers = {piece: number for number, (piece, _) in enumerate(whole)}
        kept = [numbers[piece] for piece in pieces_of(start)]
    else:
        kept = saved["kept"] if saved else prune(whole, (e["text"] for e in examples), VOCABULARY_SIZE)
    vocabulary = [whole[i] for i in kept]
    cutter, shuffle = Cutter(vocabulary), random.Random(1)
    batches = []
    for number in sorted({e["round"] for e in examples}):
        batches += batches_of([c for e in examples if e["round"] == number for c in chunks_of(e, cutter)], shuffle)

    model = load_pretrained(kept).train()
    if start:
        restore(model.state_dict(), start, LAYERS)
    rate = FURTHER_RATE if start else RATE
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], rate, (0.9, 0.98), fused=True)
    if saved:
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
    losses = []
    for step in range(saved["step"] if saved else 0, len(batches)):
        done = (step + 1) / len(batches)
        optimizer.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        loss = loss_of(model, batches[step])
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 100 == 10 or step == len(batches) - 1:
            print(
                time.strftime("%X"),
                f"step {step + 1} of {len(batches)}, loss {sum(losses) / len(losses):.4f}",
                flush=True,
            )
            losses.clear()
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}
            torch.save(state | {"kept": kept, "vocabulary": vocabulary}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        train([json.loads(line) for line in lines], Path(sys.argv[2]), next(map(Path, sys.argv[3:]), None))
