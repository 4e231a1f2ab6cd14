"""Check that LibreOffice reads anonymized copies of examples/referral.docx."""

import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

# One from each of the body, a table, ruby, a list, a text box, a note and a comment.
KEPT = ["メトホルミン500mg", "7.2%", "じょくそう", "アムロジピン5mg", "ペニシリン", "eGFR 58", "再確認"]
GONE = ["真壁", "千景", "まかべ", "梶浦", "鵜飼", "柏木", "00482913", "0000-1234", "月見町"]


def text_of(document: Path, scratch: Path) -> str:
    """Convert to flat OpenDocument text, which unlike .txt has notes and boxes."""
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fodt"]
    subprocess.run(
        [*command, "--outdir", str(scratch), str(document)],
        check=True,
        capture_output=True,
        timeout=300,
    )
    converted = scratch / f"{document.stem}.fodt"
    text = "".join(ElementTree.parse(converted).getroot().itertext())
    converted.unlink()
    return text


def main(documents: list[str]) -> None:
    if not documents:
        sys.exit("usage: check_docx.py FILE...")
    with tempfile.TemporaryDirectory() as scratch:
        for document in documents:
            text = text_of(Path(document), Path(scratch))
            lost = [word for word in KEPT if word not in text]
            leaked = [word for word in GONE if word in text]
            if lost or leaked:
                sys.exit(f"{document}: lost {lost}, leaked {leaked}")


if __name__ == "__main__":
    main(sys.argv[1:])
