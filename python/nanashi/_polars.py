"""Polars frames to columns and back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from ._table import Column, Send, anonymize_columns


def anonymize(frame: Any, send: Send) -> Any:
    columns = [Column(series.name, series.to_list()) for series in frame]
    anonymize_columns(columns, send)
    kept = [(column, series) for column, series in zip(columns, frame, strict=True) if column.name is not None]
    return pl.DataFrame([column.build(partial(_series, column, series)) for column, series in kept])


def _series(column: Column, source: Any) -> Any:
    dtype = _dtype(source.dtype, column, "")
    if not column.changed and (dtype.is_numeric() or dtype.is_temporal()):
        return source.alias(column.name)
    # Made anew even if nothing changed: categories and slices also hold the values of rows that are gone.
    return pl.Series(column.name, column.values, dtype=dtype)


def _dtype(dtype: Any, column: Column, path: str) -> Any:
    """Return the type that holds the column's new values at a path."""
    if isinstance(dtype, pl.Struct):
        members = ((f.name, f.dtype, f"{path}.{f.name}") for f in dtype.fields)
        return pl.Struct({name: _dtype(kind, column, at) for name, kind, at in members if column.member_stays(at)})
    if isinstance(dtype, pl.List):
        return pl.List(_dtype(dtype.inner, column, path))
    if isinstance(dtype, pl.Array):
        return pl.Array(_dtype(dtype.inner, column, path), dtype.size)
    if isinstance(dtype, pl.Categorical):
        # Plain categoricals share their categories with every other one, the original among them.
        return pl.Categorical(pl.Categories.random())
    if isinstance(dtype, pl.Enum):
        used = dict.fromkeys(_strings(column.values, path, ""))
        unchanged = [category for category in dtype.categories if category in used]
        return pl.Enum(list(dict.fromkeys([*unchanged, *used])))
    return pl.String() if path in column.text_paths else dtype


def _strings(value: Any, wanted: str, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _strings(member, wanted, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from _strings(element, wanted, path)
    elif isinstance(value, str) and path == wanted:
        yield value
