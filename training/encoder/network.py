"""The transformer that teacher and student both are, and its start from a pretrained model."""

from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

# The tagger's states: outside text, then those of names, places and facilities, of other identifiers, of terms,
# and of an age.
STATES, NAME_STATES, IDENTIFIER_STATES = 32, range(1, 13), [*range(1, 21), 31]
# The most pieces in one pass.
WIDTH = 128
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass
class Pretrained:
    name: str
    revision: str
    prefix: str
    head_size: int
    first_position: int

    def file(self, name: str) -> Path:
        return Path(hf_hub_download(self.name, name, revision=self.revision))


# The two share their vocabulary.
PRETRAINED = {
    "xlmr": Pretrained("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", "roberta.", 64, 2),
    "minilm": Pretrained(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "",
        32,
        1,
    ),
}


class Layer(nn.Module):
    def __init__(self, hidden: int, head_size: int, dropout: float) -> None:
        super().__init__()
        self.head_size = head_size
        self.attend, self.gather = nn.Linear(hidden, 3 * hidden), nn.Linear(hidden, hidden)
        self.widen, self.narrow = nn.Linear(hidden, 4 * hidden), nn.Linear(4 * hidden, hidden)
        self.attention_norm, self.output_norm = nn.LayerNorm(hidden), nn.LayerNorm(hidden)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        query, key, value = self.attend(x).unflatten(-1, (3, -1, self.head_size)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, visible).transpose(1, 2).flatten(2)
        x = self.attention_norm(x + self.dropout(self.gather(attended)))
        x = self.output_norm(x + self.dropout(self.narrow(functional.gelu(self.widen(x)))))
        return x


class Network(nn.Module):
    def __init__(self, pieces: int, hidden: int, head_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.shape = (pieces, hidden, head_size, layers)
        self.words, self.positions = nn.Embedding(pieces, hidden), nn.Embedding(WIDTH, hidden)
        self.line_start = nn.Parameter(torch.zeros(hidden))
        self.norm, self.dropout = nn.LayerNorm(hidden), nn.Dropout(dropout)
        self.layers = nn.ModuleList(Layer(hidden, head_size, dropout) for _ in range(layers))
        # Heads 0 and 1 score a unit that starts inside or with its piece; 2 and 3 one that ends so.
        self.heads = nn.Linear(hidden, 4 * STATES)
        if DEVICE.type == "cuda":
            for layer in self.layers:
                layer.compile(dynamic=False)

    def forward(self, ids: Tensor, opens_line: Tensor, starts: Tensor) -> list[Tensor]:
        """Return each layer's output. A row holds several stretches of text, each blind to the others."""
        places = torch.arange(ids.shape[1], device=ids.device)
        firsts = (places * starts).cummax(1).values
        visible = (firsts[:, :, None] == firsts[:, None, :])[:, None]
        x = self.words(ids) + self.positions(places - firsts) + opens_line[..., None] * self.line_start
        outputs = [self.dropout(self.norm(x))]
        with torch.autocast("cuda", torch.bfloat16, enabled=DEVICE.type == "cuda"):
            for layer in self.layers:
                outputs.append(layer(outputs[-1], visible))
        return outputs[1:]

    def save(self, path: Path) -> None:
        torch.save({"shape": self.shape, "weights": self.state_dict()}, path)


def load(path: Path) -> Network:
    saved = torch.load(path, map_location=DEVICE)
    pieces, hidden, head_size, layers = saved["shape"]
    network = Network(pieces, hidden, head_size, layers, 0.0).to(DEVICE)
    network.load_state_dict(saved["weights"])
    return network.eval()


PRETRAINED_NAMES = {
    "gather": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "output_norm": "output.LayerNorm",
}


def start_from(source: Pretrained, kept: list[int], layers: int, dropout: float) -> Network:
    """Take a pretrained model's first layers, and the embeddings of the kept pieces."""
    old = {name.removeprefix(source.prefix): w for name, w in load_file(source.file("model.safetensors")).items()}
    words = old["embeddings.word_embeddings.weight"][kept]
    network = Network(len(kept), words.shape[1], source.head_size, layers, dropout)
    positions = old["embeddings.position_embeddings.weight"][source.first_position :][:WIDTH]
    new = {"words.weight": words, "positions.weight": positions + old["embeddings.token_type_embeddings.weight"][0]}
    for part in "weight", "bias":
        new[f"norm.{part}"] = old[f"embeddings.LayerNorm.{part}"]
        for n in range(layers):
            thirds = [old[f"encoder.layer.{n}.attention.self.{third}.{part}"] for third in ("query", "key", "value")]
            new[f"layers.{n}.attend.{part}"] = torch.cat(thirds)
            for name, old_name in PRETRAINED_NAMES.items():
                new[f"layers.{n}.{name}.{part}"] = old[f"encoder.layer.{n}.{old_name}.{part}"]
    network.load_state_dict(network.state_dict() | new)
    return network.to(DEVICE)
