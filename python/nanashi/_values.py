"""A value as the text that a file would hold, and a replacement as a value of the same type."""

import contextlib
import datetime
import math
import struct
import sys
from decimal import Decimal
from typing import Any
from uuid import UUID

# The kinds of field, as the program names them.
NUMBER, DATE, KEY, OPAQUE = "number", "date", "key", "opaque"


def text_of(value: Any, *, whole_numbers: bool) -> tuple[str, str]:
    """Return the kind and the text of a value. With `whole_numbers`, 123.0 is 123."""
    if isinstance(value, str):
        return "", value
    if isinstance(value, int) and not isinstance(value, bool):
        return NUMBER, str(value)
    if is_null(value):
        return "", ""
    if isinstance(value, bool | datetime.time | datetime.timedelta | UUID):
        return "", str(value)
    if isinstance(value, float):
        return NUMBER, str(int(value)) if whole_numbers and value.is_integer() else _float_text(value)
    if isinstance(value, Decimal):
        return NUMBER, format(value, "f")
    if isinstance(value, datetime.date):
        return DATE, str(value)
    if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.generic):
        return text_of(_from_numpy(value), whole_numbers=whole_numbers)
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.Period | pandas.Interval):
        return "", str(value)
    return OPAQUE, ""


def is_null(value: Any) -> bool:
    if value is None:
        return True
    if isinstance(value, float):
        return math.isnan(value)
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def _float_text(value: float) -> str:
    """Spell a 32-bit 6.8 as 6.8, and not as the 6.800000190734863 that it widens to."""
    text = repr(float(value))
    if len(text) > 12 and abs(value) < 1e7:
        short = float(f"{value:.7g}")
        if struct.unpack("f", struct.pack("f", short))[0] == value:
            return repr(short)
    return text


def _from_numpy(value: Any) -> Any:
    # In nanoseconds, item() would give a plain integer.
    if value.dtype.kind in "mM":
        value = value.astype(f"{value.dtype.kind}8[us]")
    item = value.item()
    return object() if type(item) is type(value) else item


def value_like(original: Any, text: str) -> Any:
    """Return a replacement in the type of its original if that can hold it, and as text otherwise."""
    if isinstance(original, str):
        return text
    if not text:
        return None
    with contextlib.suppress(ValueError, ArithmeticError):
        if isinstance(original, datetime.date):
            return _date_like(original, text)
        if isinstance(original, int | float | Decimal):
            number = type(original)(text)
            # As a number, 0312345678 would lose its zero.
            if text in (str(number), str(number).removesuffix(".0")):
                return number
    return text


def _date_like(original: datetime.date, text: str) -> Any:
    """Only a shifted date fits. A month is not made the first of that month, which would be a false date."""
    moved = datetime.date.fromisoformat(text[:10])
    if text != f"{moved}{str(original)[10:]}":
        return text
    # The time of day stays, in the value's own zone.
    value = original.replace(year=moved.year, month=moved.month, day=moved.day)
    if isinstance(value, datetime.datetime) and value.tzinfo:
        # On the day that summer time begins, 02:30 is 03:30.
        return value.astimezone(datetime.timezone.utc).astimezone(value.tzinfo)
    return value
