"""The command line's options, as keywords."""

import base64
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

File: TypeAlias = str | os.PathLike[str]


class DetectOptions(TypedDict, total=False):
    """The options of `nanashi detect`."""

    table: File | None
    model: File | None
    fast: bool
    protect: File | Sequence[File] | None
    identifiers: File | Sequence[File] | None
    encoding: str | None
    jobs: int | None


class Options(DetectOptions, total=False):
    """The options of `nanashi anonymize`. A key is a file, or the bytes of one."""

    key: File | bytes | None
    scope: Literal["record", "subject", "run"] | None
    mapping: File | None


def request_options(given: Mapping[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """Return a request's share of the keywords. Paths become absolute, since the program has another folder."""
    if unknown := given.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    options: dict[str, Any] = {}
    for name, value in given.items():
        if value is None:
            continue
        if name == "key" and isinstance(value, bytes | bytearray):
            options["keyContent"] = base64.b64encode(value).decode()
        elif name in ("protect", "identifiers"):
            files = [value] if isinstance(value, str | os.PathLike) else value
            options[name] = [os.path.abspath(file) for file in files]
        elif name in ("key", "model", "mapping") or (name == "table" and not _is_name(value)):
            options[name] = os.path.abspath(value)
        else:
            options[name] = value
    return {"mapping": options.pop("mapping", None), "options": options}


def _is_name(table: File) -> bool:
    return isinstance(table, str) and re.fullmatch(r"[\w-]+", table) is not None
