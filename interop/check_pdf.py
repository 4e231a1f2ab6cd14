"""Check that poppler reads anonymized PDFs of Chromium and LibreOffice, and what they hold."""

import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

SOURCES = Path(__file__).parent.parent / "internal/format/pdf/testdata"
KEPT = {
    "letter.pdf": ["7.2%", "eGFR58", "500mg", "138mmol/L", "4.1mmol/L", "128/76", "アムロジピン"],
    "referral.pdf": ["メトホルミン500mg", "7.2%", "アムロジピン5mg", "eGFR58"],
}
# Letter-spaced, wrapped, in cells and boxes, vertical, in ruby, hidden, and in links and titles.
GONE = [
    *["真壁", "千景", "梶浦", "宗一郎", "鵜飼", "代子", "柏木", "美和", "小田切", "留米川", "樋口"],
    *["かじうら", "ひぐち", "まかべ", "Whitfield", "00482913", "0000-1234", "月見町"],
    *["秘密", "makabe", "Skia", "LibreOffice", "FontFile", "/Annots", "/Image"],
]


def poppler(*command: str) -> str:
    done = subprocess.run(command, check=True, capture_output=True, text=True, timeout=60)
    if done.stderr:
        sys.exit(f"{command[0]} complains: {done.stderr}")
    return done.stdout


def decoded(content: bytes) -> str:
    """Return the bytes, the streams, and the strings of the pages in the order of painting."""
    packed = re.findall(rb"stream\n(.*?)\nendstream", content, re.DOTALL)
    streams = b"".join(zlib.decompress(stream) for stream in packed).decode("latin-1")
    strings = "".join(
        bytes.fromhex(digits).decode("cp1252" if font == "L" else "utf-16-be")
        for font, digits in re.findall(r"/(\w) [\d.]+ Tf [^<]*<(\w*)>", streams)
    )
    return content.decode("utf-8", "replace") + streams + strings


def check(document: Path) -> None:
    text = "".join(poppler("pdftotext", "-raw", str(document), "-").split())
    # It complains here if it has no font to draw Japanese with.
    poppler("pdftoppm", "-r", "20", str(document), str(document.with_suffix("")))
    everything = text + decoded(document.read_bytes())
    lost = [word for word in KEPT[document.name] if word not in text]
    leaked = [word for word in GONE if word in everything]
    if lost or leaked:
        sys.exit(f"{document.name}: lost {lost}, leaked {leaked}")


def check_way_back(binary: str, sources: list[str], folder: Path) -> None:
    """Both files are numbered in one mapping, so reveal needs no subject."""
    mapping, hidden, shown = (str(folder / name) for name in ("both.map.csv", "hidden", "shown"))
    subprocess.run([binary, "anonymize", *sources, "--mapping", mapping, "-o", hidden], check=True, capture_output=True)
    subprocess.run([binary, "reveal", hidden, "--mapping", mapping, "-o", shown], check=True, capture_output=True)
    for name in KEPT:
        text = poppler("pdftotext", "-raw", str(Path(shown) / name), "-")
        if "[氏名" in text or "真壁" not in text:
            sys.exit(f"{name}: its names did not come back")


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        sources = [str(SOURCES / name) for name in KEPT]
        subprocess.run([binary, "anonymize", *sources, "-o", out], check=True, capture_output=True)
        for name in KEPT:
            check(Path(out) / name)
        check_way_back(binary, sources, Path(out))


if __name__ == "__main__":
    main(sys.argv[1])
