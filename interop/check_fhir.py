"""Check anonymized FHIR files with the models of fhir.resources.

Usage: check_fhir.py FILE...

Give the files of one run together: every reference must resolve among them, as
every reference of the examples does.
"""

import base64
import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from fhir.resources.R4B import get_fhir_model_class

Json = dict[str, Any]
UUID = re.compile(r"urn:uuid:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def documents(path: Path) -> list[Json]:
    text = path.read_text(encoding="utf-8-sig")
    parts = [text] if path.suffix == ".json" else text.splitlines()
    return [json.loads(part) for part in parts if part.strip()]


def objects(value: Any) -> Iterator[Json]:
    if value in ("", [], {}):
        raise ValueError("an empty string, array or object")
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


def addresses(item: Json) -> Iterator[str]:
    """Yield the references that lead to an entry or resource."""
    if "fullUrl" in item:
        yield item["fullUrl"]
    if kind := item.get("resourceType"):
        yield f"{kind}/{item.get('id')}"
        yield f"{kind}/{item.get('id')}/_history/{item.get('meta', {}).get('versionId')}"
        identifiers = item.get("identifier", [])
        for identifier in identifiers if isinstance(identifiers, list) else [identifiers]:
            yield f"{kind}?identifier={identifier.get('system')}|{identifier.get('value')}"
        for inner in item.get("contained", []):
            yield f"#{inner['id']}"


def resolutions(all_documents: list[Json]) -> list[bool]:
    """Say of each reference, in order, whether it resolves."""
    items = list(objects(all_documents))
    known = {address for item in items for address in addresses(item)}
    return [unquote(item["reference"]) in known for item in items if isinstance(item.get("reference"), str)]


def check(document: Json) -> None:
    get_fhir_model_class(document["resourceType"]).model_validate(document)
    for item in objects(document):
        if "div" in item:
            ElementTree.fromstring(item["div"])
        if item.get("fullUrl", "").startswith("urn:uuid:") and not UUID.fullmatch(item["fullUrl"]):
            raise ValueError("a fullUrl is no UUID")
        if "hash" in item:
            data = base64.b64decode(item["data"])
            if base64.b64decode(item["hash"]) != hashlib.sha1(data).digest() or item.get("size", len(data)) != len(data):
                raise ValueError("an attachment's hash or size is wrong")


def main() -> None:
    all_documents = [document for name in sys.argv[1:] for document in documents(Path(name))]
    if not all_documents:
        sys.exit("no FHIR resources to check")
    for document in all_documents:
        check(document)
    resolved = resolutions(all_documents)
    if not all(resolved):
        sys.exit(f"{resolved.count(False)} of {len(resolved)} references do not resolve")
    print(f"FHIR: {len(all_documents)} documents are valid and {len(resolved)} references resolve")


if __name__ == "__main__":
    main()
