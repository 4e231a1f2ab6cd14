"""Sends columns of Python values through the program, whichever library they came from."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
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

    def text_of(self, value: Any) -> tuple[str, str]:
        return text_of(value, whole_numbers=self._whole_numbers)

    def flatten(self, value: Any, number: str, into: list[_Field], path: str = "", depth: int = 0) -> None:
        if type(value) is str:
            into.append((number, path, "", value))
        elif depth > _MAX_DEPTH:
            raise NanashiError(f"a cell is nested deeper than the limit of {_MAX_DEPTH}")
        elif isinstance(value, dict):
            for key, member in value.items():
                text = self.text_of(key)[1]
                into.append((number, f"{path}.{text}", KEY, text))
                self.flatten(member, number, into, f"{path}.{text}", depth + 1)
        elif _is_list(value):
            for element in value:
                self.flatten(element, number, into, path, depth + 1)
        else:
            into.append((number, path, *self.text_of(value)))

    def rebuild(self, value: Any, texts: Iterator[str | None], path: str = "") -> Any:
        """Walk a value as `flatten` does, and return it with the texts that came back."""
        if type(value) is str:  # The usual cell, by the shortest way.
            text = next(texts)
            if text != value:
                self.changed = True
            return _DROPPED if text is None else text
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
    numbered = [(str(i), column) for i, column in enumerate(columns)]

    def rows() -> Iterator[list[_Field]]:
        for row in zip(*(column.originals for column in columns), strict=True):
            fields: list[_Field] = []
            for (number, column), value in zip(numbered, row, strict=True):
                column.flatten(value, number, fields)
            yield fields

    names, *replies = send([column.header for column in columns], len(columns[0].originals) if columns else 0, rows)
    taken = {column.header for column, name in zip(columns, names, strict=True) if name == column.header}
    for column, name in zip(columns, names, strict=True):
        if name is not None:
            column.name = name if name == column.header else _unused(name, taken)
            taken.add(column.name)
    for i, reply in enumerate(replies):
        texts = iter(reply)
        for column in columns:
            value = column.rebuild(column.originals[i], texts)
            column.values.append(None if value is _DROPPED else value)
    for column in columns:
        if column.text_paths:
            column.values = [column.as_text(value, column.text_paths) for value in column.values]
