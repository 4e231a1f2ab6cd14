"""Sends columns of Python values through the program, whichever library they came from."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from ._errors import NanashiError
from ._values import KEY, is_null, text_of, value_like

_MAX_DEPTH = 200
_DROPPED: Any = object()
_Built = TypeVar("_Built")

# A value on the wire: the number of its column, its path within the cell, its kind and its text.
_Field: TypeAlias = tuple[str, str, str, str]


@dataclass
class Column:
    """A column before and after. A path leads into a nested cell, as ".patient.name" does, and is "" for the cell."""

    header: str
    originals: list[Any]
    # The new header, or None if the column is dropped.
    name: str | None = None
    values: list[Any] = field(default_factory=list)
    changed: bool = False
    # Where a replacement is no value of the original's type, so that all the values there are now text.
    text_paths: set[str] = field(default_factory=set)
    emptied_paths: set[str] = field(default_factory=set)
    dropped_paths: set[str] = field(default_factory=set)
    renamed_paths: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        # pandas turns a column of IDs into floats as soon as one is missing.
        self._whole_numbers = all(v.is_integer() or is_null(v) for v in self.originals if isinstance(v, float))
        examples = dict(zip(map(type, self.originals), self.originals, strict=True))
        self.is_nested = any(isinstance(value, dict) or _is_list(value) for value in examples.values())
        self._all_text = examples.keys() == {str}

    def text_of(self, value: Any) -> tuple[str, str]:
        return text_of(value, whole_numbers=self._whole_numbers)

    def plain_fields(self, number: str) -> Iterator[_Field]:
        """Return the one field of each cell of a column that is not nested."""
        if self._all_text:
            return zip(repeat(number), repeat(""), repeat(""), self.originals)
        return ((number, "", *self.text_of(value)) for value in self.originals)

    def flatten(self, value: Any, number: str, into: list[_Field], path: str = "", depth: int = 0) -> None:
        if depth > _MAX_DEPTH:
            raise NanashiError(f"a cell is nested deeper than the limit of {_MAX_DEPTH}")
        if isinstance(value, dict):
            for key, member in value.items():
                text = self.text_of(key)[1]
                into.append((number, f"{path}.{text}", KEY, text))
                self.flatten(member, number, into, f"{path}.{text}", depth + 1)
        elif _is_list(value):
            for element in value:
                self.flatten(element, number, into, path, depth + 1)
        else:
            into.append((number, path, *self.text_of(value)))

    def take(self, texts: Iterable[str | None]) -> None:
        """Set the values from the texts that came back for all the column's fields."""
        if self._all_text:
            self.values = list(texts)
            self.changed = self.values != self.originals
            return
        remaining = iter(texts)
        rebuilt = (self.rebuild(value, remaining) for value in self.originals)
        self.values = [None if value is _DROPPED else value for value in rebuilt]
        if self.text_paths:
            self.values = [self.as_text(value, self.text_paths) for value in self.values]

    def rebuild(self, value: Any, texts: Iterator[str | None], path: str = "") -> Any:
        """Walk a value as `flatten` does, and return it with the texts that came back."""
        if isinstance(value, dict):
            return self._rebuild_dict(value, texts, path)
        if _is_list(value):
            elements = [self.rebuild(element, texts, path) for element in value]
            kept = [element for element in elements if element is not _DROPPED]
            return next((kind(kept) for kind in (tuple, set, frozenset) if isinstance(value, kind)), kept)
        text = next(texts)
        if text is None:
            self.changed = True
            return _DROPPED
        if is_null(value) or text == self.text_of(value)[1]:
            return value
        self.changed = True
        replacement = value_like(value, text)
        if replacement is None:
            self.emptied_paths.add(path)
        elif isinstance(replacement, str) and not isinstance(value, str):
            self.text_paths.add(path)
        return replacement

    def _rebuild_dict(self, value: dict[Any, Any], texts: Iterator[str | None], path: str) -> dict[Any, Any]:
        members: dict[Any, Any] = {}
        for key, member in value.items():
            text, new_key = self.text_of(key)[1], next(texts)
            member = self.rebuild(member, texts, f"{path}.{text}")
            if new_key is None or member is _DROPPED:
                self.changed = True
                self.dropped_paths.add(f"{path}.{text}")
            elif (text or key == "") and new_key == text and key not in members:
                members[key] = member
            else:
                # A key without a text was not examined, and is not passed on.
                self.changed = True
                self.renamed_paths.add(f"{path}.{text}")
                members[_unused(new_key, members)] = member
        return members

    def as_text(self, value: Any, paths: Collection[str], path: str = "") -> Any:
        """Return a value with text at the paths."""
        if isinstance(value, dict):
            return {key: self.as_text(v, paths, f"{path}.{self.text_of(key)[1]}") for key, v in value.items()}
        if isinstance(value, list):
            return [self.as_text(element, paths, path) for element in value]
        if _is_list(value) or path not in paths:
            return value
        return None if is_null(value) else self.text_of(value)[1]

    def member_stays(self, path: str) -> bool:
        """Say whether a struct keeps a field. Its name is the same in every row, so it cannot follow the subjects."""
        if path in self.renamed_paths:
            raise NanashiError("the name of a struct's field holds an identifier: rename it, or use a map")
        return path not in self.dropped_paths

    def build(self, make: Callable[[], _Built]) -> _Built:
        """Return `make()`, with the values as text if their type is too narrow for a replacement."""
        for _ in range(2):
            try:
                return make()
            except NanashiError:
                raise
            except Exception:  # noqa: BLE001 - each library has errors of its own, and they quote the values.
                self.text_paths.add("")
                self.values = [self.as_text(value, {""}) for value in self.values]
        raise NanashiError("a column's type cannot hold its replacements: convert it to text")


def _is_list(value: Any) -> bool:
    if isinstance(value, (list, tuple, set, frozenset)):
        return True
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray) and value.ndim > 0


def _unused(name: str, taken: Collection[Any]) -> str:
    numbered, number = name, 1
    while numbered in taken:
        number += 1
        numbered = f"{name}_{number}"
    return numbered


# Takes the headers, the number of rows and their fields. Returns the texts of the headers and of each row.
Send: TypeAlias = Callable[[list[str], int, Callable[[], Iterable[object]]], list[list[str | None]]]


def anonymize_columns(columns: list[Column], send: Send) -> None:
    """Give each column its name and its values."""
    headers, count = [column.header for column in columns], len(columns[0].originals) if columns else 0
    if any(column.is_nested for column in columns):
        names, *replies = send(headers, count, partial(_nested_rows, columns))
        texts = _sorted_by_column(columns, replies)
    else:
        # Whole columns at a time, which leaves the loops to Python's own C.
        names, *replies = send(headers, count, partial(_plain_rows, columns))
        texts = [list(map(itemgetter(i), replies)) for i in range(len(columns))]
    taken = {column.header for column, name in zip(columns, names, strict=True) if name == column.header}
    for column, name in zip(columns, names, strict=True):
        if name is not None:
            column.name = name if name == column.header else _unused(name, taken)
            taken.add(column.name)
    for column, own in zip(columns, texts, strict=True):
        column.take(own)


def _plain_rows(columns: list[Column]) -> Iterator[tuple[_Field, ...]]:
    return zip(*(column.plain_fields(str(i)) for i, column in enumerate(columns)), strict=True)


def _nested_rows(columns: list[Column]) -> Iterator[list[_Field]]:
    for row in zip(*(column.originals for column in columns), strict=True):
        fields: list[_Field] = []
        for i, (column, value) in enumerate(zip(columns, row, strict=True)):
            column.flatten(value, str(i), fields)
        yield fields


def _sorted_by_column(columns: list[Column], replies: list[list[str | None]]) -> list[list[str | None]]:
    texts: list[list[str | None]] = [[] for _ in columns]
    for fields, reply in zip(_nested_rows(columns), replies, strict=True):
        for (number, *_), text in zip(fields, reply, strict=True):
            texts[int(number)].append(text)
    return texts
