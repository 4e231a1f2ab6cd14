"""Check that lxml reads anonymized HTML, XML and CDA, and finds no identifier there."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

SAMPLES = Path(__file__).parent.parent / "internal/format/markup/testdata"
KEPT = ["橋本病", "メトホルミン", "500", "7.2", "58"]
GONE = ["真壁", "千景", "鵜飼", "梶浦", "48201937", "19581123", "汐見台", "shiomidai"]
CDA = {"v3": "urn:hl7-org:v3"}


def check(path: Path) -> None:
    parser = etree.HTMLParser() if path.suffix == ".html" else etree.XMLParser()
    root = etree.parse(str(path), parser).getroot()
    text = "".join(root.itertext()) + " ".join(root.xpath("//@*"))
    everything = unquote(text) + path.read_text(encoding="utf-8")
    lost = [word for word in KEPT if word not in text]
    leaked = [word for word in GONE if word in everything]
    times = root.xpath("//v3:birthTime/@value | //v3:low/@value", namespaces=CDA)
    invalid = [time for time in times if not re.fullmatch(r"\d{4,14}", time)]
    if lost or leaked or invalid or root.xpath("//script | //@onload | //@src"):
        sys.exit(f"{path.name}: lost {lost}, leaked {leaked}, invalid {invalid}")


def main(nanashi: str) -> None:
    for table in ["tags", "surrogate"]:
        with tempfile.TemporaryDirectory() as scratch:
            for sample in sorted(SAMPLES.glob("*.*ml")):
                out = Path(scratch) / sample.name
                command = [nanashi, "anonymize", "--table", table, str(sample)]
                subprocess.run(
                    [*command, "-o", str(out)], check=True, capture_output=True
                )
                check(out)


if __name__ == "__main__":
    main(sys.argv[1])
