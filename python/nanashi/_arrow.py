"""Arrow tables to columns and back."""

from functools import partial
from typing import Any

import pyarrow as pa

from ._errors import NanashiError
from ._table import Column, Send, anonymize_columns


def anonymize(frame: Any, send: Send) -> Any:
    columns = [Column(name, values(source)) for name, source in zip(frame.schema.names, frame.columns, strict=True)]
    anonymize_columns(columns, send)
    arrays, fields = [], []
    for column, source, field in zip(columns, frame.columns, frame.schema, strict=True):
        if column.name is not None:
            arrays.append(column.build(partial(array, column, source)))
            # Metadata is not examined, and so is left out.
            fields.append(pa.field(column.name, arrays[-1].type, field.nullable or arrays[-1].null_count > 0))
    return type(frame).from_arrays(arrays, schema=pa.schema(fields))


def values(source: Any) -> list[Any]:
    try:
        return list(source.to_pylist(maps_as_pydicts="strict"))
    except (KeyError, ValueError, OverflowError):
        pass  # The message may quote the value.
    raise NanashiError("a column has values that Python cannot hold, such as a map with one key twice")


def array(column: Column, source: Any) -> Any:
    kind = _type(source.type, column, "")
    if not column.changed and kind == source.type and pa.types.is_primitive(kind):
        return source
    # Made anew even if nothing changed: a dictionary or a slice also holds the values of rows that are gone.
    if pa.types.is_dictionary(kind) and kind.ordered:
        return _ordered(column, source, kind)
    return pa.array(column.values, kind)


def _ordered(column: Column, source: Any, kind: Any) -> Any:
    ranks = (source.combine_chunks() if isinstance(source, pa.ChunkedArray) else source).indices.to_pylist()
    rows = sorted((row for row, value in enumerate(column.values) if value is not None), key=ranks.__getitem__)
    numbers = {value: i for i, value in enumerate(dict.fromkeys(column.values[row] for row in rows))}
    indices = pa.array([numbers.get(value) for value in column.values], kind.index_type)
    return pa.DictionaryArray.from_arrays(indices, pa.array(list(numbers), kind.value_type), ordered=True)


def _type(kind: Any, column: Column, path: str) -> Any:
    """Return the type that holds the column's new values at a path."""

    def inner(field: Any, path: str) -> Any:
        return pa.field(field.name, _type(field.type, column, path), field.nullable or path in column.emptied_paths)

    if pa.types.is_struct(kind):
        return pa.struct([inner(f, f"{path}.{f.name}") for f in kind if column.member_stays(f"{path}.{f.name}")])
    if pa.types.is_map(kind):
        return _map_type(kind, column, path)
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(inner(kind.value_field, path), kind.list_size)
    if pa.types.is_large_list(kind):
        return pa.large_list(inner(kind.value_field, path))
    if pa.types.is_list(kind):
        return pa.list_(inner(kind.value_field, path))
    if pa.types.is_dictionary(kind):
        return pa.dictionary(_index_type(kind, column), _type(kind.value_type, column, path), kind.ordered)
    return pa.string() if path in column.text_paths else kind


def _index_type(kind: Any, column: Column) -> Any:
    # Numbered by subject, a few names can become more values than a narrow index can count.
    flat = not any(isinstance(value, list | dict) for value in column.values)
    return pa.int32() if flat and len(set(column.values)) > 1 << (kind.index_type.bit_width - 1) else kind.index_type


def _map_type(kind: Any, column: Column, path: str) -> Any:
    """All of a map's keys share a type, as do all its values, though each has a path of its own."""
    renamed = any(p.startswith(f"{path}.") for p in column.renamed_paths)
    retyped = any(p.startswith(f"{path}.") for p in column.text_paths)
    if (renamed and not pa.types.is_string(kind.key_type) and not pa.types.is_large_string(kind.key_type)) or retyped:
        raise NanashiError("a map's type cannot hold its replacements: cast its keys and values to strings")
    return kind
