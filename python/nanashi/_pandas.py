"""pandas frames to columns and back."""

from functools import partial
from typing import Any

import pandas as pd

from ._table import Column, Send, anonymize_columns
from ._values import is_null


def anonymize(frame: Any, send: Send) -> Any:
    # An index may hold identifiers, so its levels come first, as in to_csv. Plain row numbers do not.
    is_numbering = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    levels = [] if is_numbering else [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
    sources = [*levels, *(series for _, series in frame.items())]
    labels = [*(level.name for level in levels), *frame.columns]
    columns = [Column(_header(label), _values(source)) for label, source in zip(labels, sources, strict=True)]
    anonymize_columns(columns, send)

    index: list[tuple[Any, Any]] = []
    body: list[tuple[Any, Any]] = []
    for i, (column, label, source) in enumerate(zip(columns, labels, sources, strict=True)):
        if column.name is not None:
            series = column.build(partial(_series, column, source))
            (index if i < len(levels) else body).append((_label(column, label), series))

    # A new frame, which has none of the old one's attrs.
    result = pd.DataFrame({i: series for i, (_, series) in enumerate(body)}, index=pd.RangeIndex(len(frame)))
    result.columns = _labels([label for label, _ in body], frame.columns)
    if is_numbering:
        result.index = frame.index.copy()
    elif len(index) == 1:
        result.index = pd.Index(index[0][1], dtype=index[0][1].dtype).rename(index[0][0])
    elif index:
        result.index = pd.MultiIndex.from_arrays([level for _, level in index], names=[name for name, _ in index])
    return result


def _header(label: Any) -> str:
    if isinstance(label, tuple):
        return ".".join(str(part) for part in label if part != "")
    return "" if label is None else str(label)


def _label(column: Column, label: Any) -> Any:
    return label if column.name == column.header else column.name


def _labels(labels: list[Any], originals: Any) -> Any:
    """Make the labels anew, since levels and categories remember those that are gone."""
    if originals.nlevels == 1:
        dtype = object if originals.dtype == object else None
        return pd.Index(labels, dtype=dtype, name=originals.name, tupleize_cols=False)
    padding = ("",) * (originals.nlevels - 1)
    tuples = [label if isinstance(label, tuple) else (label, *padding) for label in labels]
    return pd.MultiIndex.from_tuples(tuples, names=originals.names)


def _values(source: Any) -> list[Any]:
    if isinstance(source.dtype, pd.ArrowDtype):
        from . import _arrow

        return _arrow.values(source.array.__arrow_array__())
    return list(source.tolist())


def _series(column: Column, source: Any) -> Any:
    dtype = source.dtype
    if isinstance(dtype, pd.ArrowDtype):
        from . import _arrow

        return pd.Series(pd.arrays.ArrowExtensionArray(_arrow.array(column, source.array.__arrow_array__())))
    if isinstance(dtype, pd.CategoricalDtype):
        return _categorical(column, source.array)
    if not column.changed:
        return pd.Series(source.array, dtype=dtype, copy=True)
    if "" in column.text_paths and dtype != object:
        return pd.Series(column.values, dtype="string")
    if dtype.kind in "iu" and None in column.values:
        dtype = pd.array(source.array).dtype  # The nullable one of the same width.
    return pd.Series(column.values, dtype=dtype)


def _categorical(column: Column, original: Any) -> Any:
    """Keep only the categories in use: after a filter, the others are the names of the rows that went."""
    if not column.changed:
        return pd.Series(original.remove_unused_categories())
    # The order of sorted names would tell something of them, so only an order that has a meaning stays.
    rows = original.codes.argsort(kind="stable") if original.ordered else range(len(original))
    categories = dict.fromkeys(column.values[row] for row in rows if not is_null(column.values[row]))
    return pd.Series(pd.Categorical(column.values, categories=list(categories), ordered=original.ordered))
