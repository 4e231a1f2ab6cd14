"""`anonymize_frame`, for the frames of whichever libraries the caller has."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ._child import call
from ._options import Options, request_options
from ._table import Send

if TYPE_CHECKING:
    from typing_extensions import Unpack

Frame = TypeVar("Frame")


def anonymize_frame(
    df: Frame, *, subject: str | None = None, columns: Mapping[str, str] | None = None, **options: "Unpack[Options]"
) -> Frame:
    """Return an anonymized copy of a pandas or Polars DataFrame, or of an Arrow Table or RecordBatch.

    Columns are treated as in a file. `subject` names the column that says whose record a row is, and
    `columns` chooses treatments: {"memo": "text", "chart": "ID", "ward": "keep", "address": "drop"}.
    """
    send = sender(frame_request(subject, columns, options))
    if _is(df, "pandas", "DataFrame"):
        from ._pandas import anonymize
    elif _is(df, "polars", "DataFrame"):
        from ._polars import anonymize
    elif _is(df, "pyarrow", "Table") or _is(df, "pyarrow", "RecordBatch"):
        from ._arrow import anonymize
    else:
        raise TypeError(f"expected a pandas or Polars DataFrame or an Arrow Table, not {type(df).__name__}")
    return cast(Frame, anonymize(df, send))


def frame_request(subject: str | None, columns: Mapping[str, str] | None, options: Options) -> dict[str, Any]:
    request = request_options(options, Options.__optional_keys__)
    if columns is not None and not isinstance(columns, Mapping):
        raise TypeError('columns must be a dict of headers and treatments, such as {"memo": "text"}')
    request["columns"] = [f"{header}={how}" for header, how in (columns or {}).items()]
    request["subject"] = "" if subject is None else str(subject)
    return request


def sender(request: dict[str, Any]) -> Send:
    def send(headers: list[str], count: int, rows: Callable[[], Iterable[object]]) -> list[list[str | None]]:
        return call({"call": "frame", "headers": headers, "rows": count, **request}, rows, stacklevel=6)[1]

    return send


def _is(value: object, library: str, kind: str) -> bool:
    # Whoever has a frame has imported its library.
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))
