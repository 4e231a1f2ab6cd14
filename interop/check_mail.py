"""Opens anonymized copies of examples/mail with Python's email and mailbox, and searches all that they decode."""

import email
import email.policy
import mailbox
import sys
from collections import defaultdict
from email.message import Message
from pathlib import Path

IDENTIFIERS = [
    "真壁",
    "千景",
    "隆志",
    "髙梨",
    "宗一郎",
    "久留島",
    "汐見台",
    "makabe",
    "takanashi",
    "kurushima",
    "shiomidai",
    "hamakaze",
    "ward7east",
    "192.0.2.47",
    "48201937",
    "555-0172",
    "555-0148",
    "7C1E52AA",
    "CAF5530812",
    "D77031",
    "Thackeray",
    "Odile",
    "kaji..ura",
    "Wrenfield",
    "Barnaby",
    "Quillfeather",
    "JFIF",
]
CLINICAL = [
    "①HbA1c 7.4%",
    "Cr 1.12 mg/dL",
    "橋本病",
    ",38,",
    "TSH 3.85",
    "INR was 2.6",
    "\nFrom now on",
    "K 5.3 mmol/L",
]


def decoded(message: Message) -> str:
    """Returns every header and part as text, and fails on any defect."""
    texts = []
    for part in message.walk():
        assert not part.defects, part.defects
        for name, value in part.items():
            assert not getattr(value, "defects", None), (name, value, getattr(value, "defects", None))
            texts.append(str(value))
        if not part.is_multipart():
            content = part.get_payload(decode=True)
            assert isinstance(content, bytes)
            texts.append(content.decode(part.get_content_charset() or "ascii"))
    return "\n".join(texts)


def check(paths: list[Path]) -> None:
    raws = []
    for path in paths:
        box = mailbox.mbox(path) if path.suffix == ".mbox" else None
        raws += [path.read_bytes()] if box is None else [box.get_bytes(key) for key in box.iterkeys()]
    first, reply, forward = messages = [email.message_from_bytes(raw, policy=email.policy.default) for raw in raws]
    text = "\n".join(map(decoded, messages))
    everything = (text + "".join(path.read_text() for path in paths)).lower()
    assert not [word for word in IDENTIFIERS if word.lower() in everything], (paths, text)
    assert not [value for value in CLINICAL if value not in text], (paths, text)
    assert reply["In-Reply-To"] == first["Message-ID"] != reply["Message-ID"] == forward["In-Reply-To"], paths
    assert all(len(message["From"].addresses) == 1 and message["Date"].datetime for message in messages), paths
    assert len(first["Cc"].groups[0].addresses) == 2, paths


folders = defaultdict(list)
for argument in map(Path, sys.argv[1:]):
    folders[argument.parent].append(argument)
for files in folders.values():
    check(sorted(files))
