"""Anonymize a Spark DataFrame one subject at a time, so that its partitions do not matter."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from . import _arrow
from ._child import call
from ._errors import NanashiError
from ._frame import frame_request, sender
from ._options import DetectOptions, File

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["anonymize"]

# As many as settle the columns of a file.
_SAMPLE_ROWS = 1000
_NUMBERS_AND_DATES = (types.NumericType, types.DateType, types.TimestampType, types.TimestampNTZType)
_ASCII = "".join(map(chr, range(0x21, 0x7F)))
_FULL_WIDTH = "".join(map(chr, range(0xFF01, 0xFF5F)))


def anonymize(
    df: DataFrame,
    *,
    key: File | bytes,
    subject: str,
    order_by: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    **options: "Unpack[DetectOptions]",
) -> DataFrame:
    """Return `df` with each subject's rows anonymized as `anonymize_frame` does it.

    A subject's rows are numbered in the order of `order_by`, and then of the other columns from the left.
    Nothing that is known only from another subject's rows is sought in them.
    """
    if unknown := options.keys() - DetectOptions.__optional_keys__:
        raise TypeError(f"{min(unknown)!r} is not an option on Spark, where each subject is anonymized apart")
    shared: Any = {**options, "key": _read_key(key), "jobs": options.get("jobs") or 1}
    request = frame_request(subject, columns, shared)

    # Columns go by number, since a header may hold a dot or come twice.
    headers, numbers = df.columns, [f"_{i}" for i in range(len(df.columns))]
    df = df.toDF(*numbers)
    first = [subject, *([order_by] if isinstance(order_by, str) else order_by)]
    if not set(first) <= set(headers):
        raise NanashiError("subject and order_by must name columns of the frame, spelled as they are there")
    subject_number, *order = (numbers[headers.index(header)] for header in first)
    order += [f.name for f in df.schema if isinstance(f.dataType, (types.StringType, *_NUMBERS_AND_DATES))]
    rows = df.withColumn("digest", sql.sha2(sql.to_json(sql.struct(*numbers)), 256))

    def arranged(table: pa.Table) -> pa.Table:
        by = [(name, "ascending") for name in dict.fromkeys([*order, "digest"])]
        return table.sort_by(by).select(numbers).rename_columns(headers)

    sample = arranged(rows.orderBy("digest").limit(_SAMPLE_ROWS).toArrow())
    request["plan"], schema = _settle(sample, _extremes(df).rename_columns(headers), request)

    def anonymize_subject(table: pa.Table) -> pa.Table:
        return _fitted(_arrow.anonymize(arranged(table), sender(request)), schema)

    grouped = rows.withColumn("group", _group(sql.col(subject_number), sql.col("digest"))).groupBy("group")
    return grouped.applyInArrow(anonymize_subject, from_arrow_schema(schema, prefer_timestamp_ntz=True))


def _read_key(key: File | bytes) -> bytes:
    """The executors need not have the key's file."""
    if not key:
        raise NanashiError("Spark needs a key, so that all executors give the same tokens: nanashi key new makes one")
    if isinstance(key, bytes):
        return key
    try:
        return Path(key).read_bytes()
    except OSError as error:
        cause = error.strerror  # Not the path, which may be the key itself.
    raise NanashiError(f"key names a key file, and this one cannot be read: {cause}")


def _group(subject: Column, digest: Column) -> Column:
    """Keep the spellings of an ID together. Rows without one go apart, or they would be one huge group."""
    spelled = sql.regexp_replace(sql.translate(subject.cast("string"), _FULL_WIDTH, _ASCII), r"(?U)\s", "")
    return sql.when(spelled != "", sql.lower(spelled)).otherwise(digest)


def _extremes(df: DataFrame) -> pa.Table:
    """Return the least and the greatest values. A sample misses the one age or number that becomes text."""

    def row(pick: Callable[[str], Column]) -> Column:
        cells = (
            pick(f.name) if isinstance(f.dataType, _NUMBERS_AND_DATES) else sql.lit(None).cast(f.dataType)
            for f in df.schema
        )
        return sql.struct(*cells)

    return df.agg(sql.array(row(sql.min), row(sql.max)).alias("both")).select(sql.inline("both")).toArrow()


def _settle(sample: pa.Table, extremes: pa.Table, request: dict[str, Any]) -> tuple[Any, pa.Schema]:
    """Return the columns' treatments and the output's schema, for which one subject's rows are too few."""
    plan = None

    def send(headers: list[str], count: int, rows: Callable[[], Iterable[object]]) -> list[list[str | None]]:
        nonlocal plan
        asked = {**request, "call": "plan", "headers": headers, "rows": len(sample)}
        plan = call(asked, lambda: islice(rows(), len(sample)))[0]
        return sender({**request, "plan": plan})(headers, count, rows)

    trial = _arrow.anonymize(pa.concat_tables([sample.cast(extremes.schema), extremes]), send)
    return plan, trial.schema


def _fitted(table: pa.Table, schema: pa.Schema) -> pa.Table:
    for number, (got, wanted) in enumerate(zip(table.schema, schema, strict=True), 1):
        if not _fits(got.type, wanted.type):
            raise NanashiError(f"a value in output column {number} became text: cast that column to string, or keep it")
    return table.rename_columns(schema.names).cast(schema)


def _fits(got: pa.DataType, wanted: pa.DataType) -> bool:
    """Arrow's own cast would read a token of digits as a number, and quote any other text in its error."""
    if pa.types.is_string(got):
        return bool(pa.types.is_string(wanted))
    inner = {wanted.field(i).name: wanted.field(i).type for i in range(wanted.num_fields)}
    return all(_fits(f.type, inner[f.name]) for f in map(got.field, range(got.num_fields)) if f.name in inner)
