"""Rewrite labelled documents with names that the training notes do not hold.

    names.py LABELLED.jsonl LISTS_FOLDER > RENAMED.jsonl

A name keeps its script and its number of parts. Initials stay as they are.
"""

import csv
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
CORPUS = Path(__file__).parents[2] / "training" / "corpus"
PART = re.compile(r"[A-Za-zÀ-ÿ']{2,}|[一-龥々髙﨑𠮷]+|[ぁ-ん]+|[ァ-ヶーｦ-ﾟ]+")


class Names:
    def __init__(self, lists: Path, trained_on: str) -> None:
        self.trained_on, self.random = trained_on.lower(), random.Random(1)
        rows = list(csv.reader((lists / "ja/name/ipadic_Noun.name.eucjp.csv").read_text("euc-jp").splitlines()))
        self.japanese = {
            surname: [(row[0], row[11]) for row in rows if row[7] == kind and re.fullmatch("[一-龥]+", row[0])]
            for surname, kind in ((True, "姓"), (False, "名"))
        }
        self.english = {
            surname: [
                line.split()[0].title() for name in names for line in (lists / "en" / name).read_text().splitlines()
            ]
            for surname, names in ((True, ["dist.all.last"]), (False, ["dist.female.first", "dist.male.first"]))
        }

    def draw(self, like: str, surname: bool) -> str:
        while True:
            kanji, reading = self.random.choice(self.japanese[surname])
            if like[0] <= "ÿ":
                name = self.random.choice(self.english[surname])
                name = name.upper() if like.isupper() else name.lower() if like.islower() else name
            elif "ぁ" <= like[0] <= "ん":
                name = reading.translate(TO_HIRAGANA)
            else:
                name = reading if re.match("[ァ-ヶｦ-ﾟ]", like) else kanji
            if name.lower() not in self.trained_on:
                return name

    def replace(self, name: str, chosen: dict[str, str]) -> str:
        parts = PART.findall(name)

        def new(match: re.Match[str]) -> str:
            part = match[0]
            if len(parts) > 1:
                surname = part == parts[-1 if part[0] <= "ÿ" else 0]
            else:
                surname = not "ぁ" <= part[0] <= "ん" and self.random.random() < 0.6
            whole = len(parts) == 1 and len(part) >= 4 and "一" <= part[0] <= "龥"
            return chosen.setdefault(
                part, self.draw(part, surname or whole) + (self.draw(part, False) if whole else "")
            )

        return PART.sub(new, name)


def renamed(document: dict[str, Any], names: Names) -> dict[str, Any]:
    text, labels, at = "", [], 0
    chosen: dict[str, str] = {}
    for start, end, label in sorted(document["label"]):
        value = document["text"][start:end]
        value = names.replace(value, chosen) if label == "NAME" else value
        text += document["text"][at:start]
        labels.append((len(text), len(text) + len(value), label))
        text, at = text + value, end
    return {"id": document["id"], "text": text + document["text"][at:], "label": labels}


if __name__ == "__main__":
    unseen = Names(Path(sys.argv[2]), "".join(path.read_text("utf-8") for path in CORPUS.glob("*.jsonl")))
    for line in Path(sys.argv[1]).read_text("utf-8").splitlines():
        print(json.dumps(renamed(json.loads(line), unseen), ensure_ascii=False))
