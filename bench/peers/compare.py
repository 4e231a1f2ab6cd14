"""Print accuracy, speed and memory of nanashi and its peers. `run` calls this.

compare.py DATA SCORER PEERS_FOLDER [TOOL...]
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

FILES = {
    "ja": ("notes/dev/ja.jsonl", "public/text/ja-clinical-medtxt-cr.dev.jsonl"),
    "en": ("notes/dev/en.jsonl", "public/text/en-clinical-mts.dev.jsonl"),
}
# With LONG set, the tools read the full-length notes alone, and false_10k is theirs.
if os.environ.get("LONG"):
    FILES = {each: (f"notes/dev/{each}-long.jsonl", f"notes/dev/{each}-long.jsonl") for each in FILES}
TOOLS = ("nanashi", "nanashi --fast", "presidio", "kuronuri")
# nanashi's start-up is taken off by difference, which needs a run much longer than it.
REPEATS = {"nanashi": 3, "nanashi --fast": 30}
ONE_CORE = dict.fromkeys(["GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(command: list[str], output: IO[bytes]) -> Cost:
    process = subprocess.Popen(command, stdout=output, env=os.environ | ONE_CORE)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_nanashi(tool: str, peers: Path, texts: Path, predicted: Path) -> Cost:
    def detect(path: Path) -> Cost:
        with predicted.open("wb") as output:
            return run([str(peers / "nanashi"), "detect", *tool.split()[1:], str(path)], output)

    # Each copy ends differently, so that no cache can help.
    documents = [json.loads(line) for line in texts.read_text(encoding="utf-8").splitlines()]
    copies = (json.dumps({"text": d["text"] + " " * i}) for i in range(REPEATS[tool] + 1) for d in documents)
    repeated = texts.with_name("repeated.jsonl")
    repeated.write_text("\n".join(copies), encoding="utf-8")
    long, short = detect(repeated), detect(texts)
    return Cost((long.seconds - short.seconds) / REPEATS[tool], long.megabytes)


def run_peer(name: str, peers: Path, texts: Path, predicted: Path) -> Cost:
    python = peers / ("torch" if name.startswith("kuronuri") else "python") / "bin/python"
    with tempfile.TemporaryFile() as output:
        cost = run(
            [str(python), str(Path(__file__).with_name("peer.py")), name, str(peers), str(texts), str(predicted)],
            output,
        )
        output.seek(0)
        return Cost(float(output.read()), cost.megabytes)


def score(scorer: str, gold: Path, predicted: Path) -> dict[str, float | None]:
    figures: dict[str, float | None] = json.loads(subprocess.check_output([scorer, gold, predicted, "--json"]))
    return figures


def main() -> None:
    data, scorer, peers = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    print("| tool | language | recall | precision | kept | false_10k | characters a CPU-second | peak MB |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        texts, predicted = Path(folder, "texts.jsonl"), Path(folder, "predicted.jsonl")
        for language, (notes, clinical) in FILES.items():
            names = dict.fromkeys((notes, clinical))
            lines = [line for name in names for line in (data / name).read_text("utf-8").splitlines()]
            texts.write_text("\n".join(lines), encoding="utf-8")
            characters = sum(len(json.loads(line)["text"]) for line in lines)
            for tool in sys.argv[4:] or TOOLS:
                if tool in REPEATS:
                    cost = run_nanashi(tool, peers, texts, predicted)
                elif (tool, language) != ("kuronuri", "ja"):
                    cost = run_peer(f"{tool}-{language}", peers, texts, predicted)
                else:
                    continue
                found, false = score(scorer, data / notes, predicted), score(scorer, data / clinical, predicted)
                figures = found["recall"], found["precision"], found["kept"], false["false_10k"]
                cells = tool, language, *figures, round(characters / cost.seconds), round(cost.megabytes)
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
