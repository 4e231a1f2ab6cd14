"""Check that anonymized HL7 v2 files are valid to hl7apy, a parser that is not ours."""

import re
import sys
from pathlib import Path

from hl7apy.consts import VALIDATION_LEVEL
from hl7apy.core import Element
from hl7apy.factories import datatype_factory
from hl7apy.parser import parse_segment

# The types whose form a replacement could break.
CHECKED_TYPES = {"DT", "DTM", "TM", "NM", "SI"}


def check_values(element: Element, version: str) -> int:
    """Return how many dates and numbers the element holds. Raise if one is malformed."""
    if element.classname != "SubComponent":
        return sum(check_values(child, version) for child in element.children)
    value = element.to_er7()
    if element.datatype not in CHECKED_TYPES or value in {"", '""'}:
        return 0
    datatype_factory(element.datatype, value, version, VALIDATION_LEVEL.STRICT)
    return 1


def check(path: Path) -> None:
    """Parse each segment, and check the dates, the numbers and the counts of batches."""
    data = path.read_bytes()
    text = data.decode("iso2022_jp" if b"\x1b" in data else "utf-8-sig")
    version, messages, values = "2.5", 0, 0
    for line in filter(None, re.split(r"[\r\n\x0b\x1c]", text)):
        fields = line.split("|")
        if fields[0] == "MSH":
            version = fields[11].split("^")[0]
            messages += 1
        elif fields[0] == "BTS":
            if int(fields[1]) != messages:
                sys.exit(f"{path}: BTS-1 is {fields[1]} after {messages} messages")
            messages = 0
        if fields[0] not in {"FHS", "BHS"}:
            values += check_values(parse_segment(line, version), version)
    if values == 0:
        sys.exit(f"{path}: no date or number to check")
    print(f"{path}: {values} dates and numbers are valid")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit("usage: check_hl7.py FILE...")
    for name in sys.argv[1:]:
        check(Path(name))
