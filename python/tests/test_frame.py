"""anonymize_frame."""

import datetime as dt
import json
import pickle
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sqlalchemy

import nanashi
from nanashi._binary import find_binary

NOTES = Path(__file__).parents[2] / "examples" / "notes.csv"
LIBRARIES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
every_library = pytest.mark.parametrize("library", LIBRARIES)


def as_lists(frame: Any) -> dict[str, list[Any]]:
    if isinstance(frame, pd.DataFrame):
        return {str(name): [None if pd.isna(v) is True else v for v in frame[name].tolist()] for name in frame}
    return dict(frame.to_dict(as_series=False) if isinstance(frame, pl.DataFrame) else frame.to_pydict())


def command(path: Path, *flags: str | Path) -> str:
    return subprocess.run([find_binary(), "anonymize", path, *flags], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("table", ["tags", "surrogate"])
def test_a_frame_gives_what_its_csv_file_gives(table: str, key: Path, tmp_path: Path) -> None:
    source = pd.read_csv(NOTES, parse_dates=["記載日"])
    source["記載日"] = source["記載日"].dt.date
    source["担当"] = "梶浦 誠"
    source.to_csv(tmp_path / "notes.csv", index=False)
    flags = ["--table", table, "--column", "フリガナ=drop", "--column", "担当=keep"]
    written = command(tmp_path / "notes.csv", "--key", key, *flags)
    assert "真壁" not in written

    rules = {"フリガナ": "drop", "担当": "keep"}
    frames: list[Any] = [source, pl.from_pandas(source), pa.table(source), pa.RecordBatch.from_pandas(source)]
    for frame in frames:
        result = nanashi.anonymize_frame(frame, key=key, table=table, columns=rules)
        assert type(result) is type(frame)
        assert pd.DataFrame(as_lists(result)).to_csv(index=False, lineterminator="\n") == written.replace("\r\n", "\n")


@every_library
def test_nested_cells_give_what_json_lines_give(library: str, key: Path, tmp_path: Path) -> None:
    rows = [
        {"patient": {"id": 481516, "name": "真壁 千景", "weight": 51.5}, "notes": ["ちかげ、と真壁さん。", "-"]},
        {"patient": {"id": 602342, "name": "橋本 一", "weight": None}, "notes": []},
    ]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    written = command(tmp_path / "rows.jsonl", "--key", key, "--column", "patient.name=drop")
    frame = LIBRARIES[library]({name: [row[name] for row in rows] for name in rows[0]})
    result = as_lists(nanashi.anonymize_frame(frame, key=key, columns={"patient.name": "drop"}))
    assert [dict(zip(result, row, strict=True)) for row in zip(*result.values(), strict=True)] == [
        json.loads(line) for line in written.splitlines()
    ]
    assert "真壁" not in written and "481516" not in written


def typed_table() -> Any:
    tokyo = ZoneInfo("Asia/Tokyo")
    return pa.table(
        {
            "患者ID": pa.array([481516, 481516, None], pa.int32()),
            "入院日": pa.array([dt.date(2024, 3, 14), dt.date(2024, 3, 24), None]),
            "updated": pa.array(
                [dt.datetime(2024, 3, 14, 0, 30, tzinfo=tokyo)] * 2 + [None], pa.timestamp("ms", tokyo)
            ),
            "HbA1c": pa.array([6.8, None, 7.0], pa.float32()),
            "dose": pa.array([Decimal("2.50"), None, Decimal("0.10")], pa.decimal128(5, 2)),
            "年齢": pa.array([58, 58, 3], pa.int8()),
            "smoker": [True, None, False],
            "memo": pa.array(["=真壁千景さん", "", None], pa.large_string()),
        }
    )


@pytest.mark.parametrize("convert", [lambda t: t, pl.from_arrow, lambda t: t.to_pandas(types_mapper=pd.ArrowDtype)])
def test_types_and_nulls_survive(convert: Any, key: Path) -> None:
    frame = convert(typed_table())
    result = nanashi.anonymize_frame(frame, key=key, table="kamei")
    before, after = pa.table(frame), pa.table(result)
    assert after.schema.types[1:] == before.schema.types[1:]
    untouched = ["HbA1c", "dose", "年齢", "smoker"]
    assert after.select(untouched).to_pydict() == before.select(untouched).to_pydict()

    got = after.to_pydict()
    assert got["患者ID"][0] == got["患者ID"][1] and got["患者ID"][0].startswith("[ID-") and got["患者ID"][2] is None
    assert got["memo"] == ["=[氏名1]さん", "", None]
    first, second, missing = got["入院日"]
    assert first < dt.date(2024, 3, 14) and (second - first).days == 10 and missing is None
    assert (got["updated"][0].date(), got["updated"][0].time()) == (first, dt.time(0, 30))


def test_numpy_types_survive(key: Path) -> None:
    frame = typed_table().to_pandas(date_as_object=False)
    frame["updated"] = frame["updated"].dt.as_unit("ns") + pd.Timedelta(1, "ns")
    frame["stay"] = pd.to_timedelta([1, None, 30], unit="D")
    frame["visits"] = pd.array([1, None, 3], dtype="Int16")
    frame["labs"] = [np.array([6.8, 7.1]), np.array([]), None]
    frame.attrs["author"] = "真壁千景"
    copy = frame.copy(deep=True)
    result = nanashi.anonymize_frame(frame, key=key, table="kamei")
    pd.testing.assert_frame_equal(frame, copy)
    assert list(result.dtypes[1:]) == list(frame.dtypes[1:])
    assert result["updated"][0].nanosecond == 1 and result["updated"][0] < frame["updated"][0]
    assert result.isna().equals(frame.isna()) and not result.attrs
    # The gap made floats of the IDs, and they still get the tokens that integers get.
    assert result["患者ID"][0] == nanashi.anonymize_frame(typed_table(), key=key, table="kamei")["患者ID"][0].as_py()


@every_library
def test_dates_that_are_no_dates_any_more(library: str) -> None:
    frame = LIBRARIES[library]({"入院日": [dt.date(2024, 3, 14), None]})
    assert as_lists(nanashi.anonymize_frame(frame, table="safe-harbor")) == {"入院日": ["2024", None]}
    assert as_lists(nanashi.anonymize_frame(frame, table="symbols")) == {"入院日": [None, None]}


def test_the_index_is_kept_and_anonymized(key: Path) -> None:
    notes = pd.read_csv(NOTES)
    flat = nanashi.anonymize_frame(notes, key=key)
    for index in ["患者ID"], ["患者ID", "氏名"]:
        pd.testing.assert_frame_equal(nanashi.anonymize_frame(notes.set_index(index), key=key), flat.set_index(index))
    for part in notes.iloc[[2, 0, 0]], notes.iloc[2:], notes.iloc[:0]:
        pd.testing.assert_index_equal(nanashi.anonymize_frame(part).index, part.index)
    unnamed = nanashi.anonymize_frame(notes.set_index("患者ID").rename_axis(None), columns={"#1": "ID"}, key=key)
    assert list(unnamed.index) == list(flat["患者ID"]) and unnamed.index.name is None


def test_headers_are_examined() -> None:
    frame = pd.DataFrame([[1, 2, 3, 4]], columns=["真壁千景さん", 0, "n", "n"])
    assert list(nanashi.anonymize_frame(frame).columns) == ["[氏名1]さん", 0, "n", "n"]
    frame.columns = pd.MultiIndex.from_product([["count"], ["真壁千景さん", "a", "b", "c"]])
    result = nanashi.anonymize_frame(frame)
    assert "真壁".encode() not in pickle.dumps(result) and list(result["count"]) == ["a", "b", "c"]


def test_no_original_stays_among_the_categories() -> None:
    grades = ["mild", "moderate", "severe", "梶浦誠さん"]
    source = pd.DataFrame(
        {
            "氏名": pd.Categorical(["真壁 千景", "橋本 一", None, "鵜飼 澪"]),
            "grade": pd.Categorical(["severe", "mild", None, "梶浦誠さん"], categories=grades, ordered=True),
        }
    )
    polars = pl.DataFrame(as_lists(source), schema={"氏名": pl.Categorical, "grade": pl.Enum(grades)})
    frames: list[Any] = [source.iloc[:3], pa.table(source).slice(0, 3), polars.head(3)]
    for frame in frames:
        result = nanashi.anonymize_frame(frame, scope="run")
        assert as_lists(result) == {"氏名": ["[氏名1]", "[氏名2]", None], "grade": ["severe", "mild", None]}
        table = pa.table(result)
        assert table["氏名"].chunk(0).dictionary.to_pylist() == ["[氏名1]", "[氏名2]"]
        assert table["grade"].chunk(0).dictionary.to_pylist() == ["mild", "severe"] and table["grade"].type.ordered


def test_arrow_maps_and_metadata() -> None:
    kind = pa.map_(pa.string(), pa.string())
    schema = pa.schema([pa.field("extra", kind, metadata={"by": "真壁"})], metadata={"by": "真壁"})
    table = pa.table({"extra": [[("氏名", "真壁 千景"), ("真壁千景さん", "ok")], None]}, schema=schema)
    result = nanashi.anonymize_frame(table)
    assert result["extra"].type == kind
    assert result["extra"].to_pylist() == [[("氏名", "[氏名1]"), ("[氏名1]さん", "ok")], None]
    assert "真壁".encode() not in pickle.dumps(result)


@every_library
def test_what_cannot_be_examined_is_refused_unless_kept_or_dropped(library: str) -> None:
    # More rows than a pipe holds, all of which the program must take although it has refused.
    frame = LIBRARIES[library]({"n": [1] * 5000, "scan": ["真壁千景".encode()] * 5000})
    with pytest.raises(nanashi.NanashiError, match=r"^row 1: column 2 holds bytes or objects"):
        nanashi.anonymize_frame(frame)
    with pytest.raises(nanashi.NanashiError, match='no column has the header "scam"'):
        nanashi.anonymize_frame(frame, columns={"scam": "drop"})
    assert as_lists(nanashi.anonymize_frame(frame[:1], columns={"scan": "drop"})) == {"n": [1]}
    assert as_lists(nanashi.anonymize_frame(frame[:1], columns={"scan": "keep"})) == as_lists(frame[:1])


def test_other_refusals() -> None:
    with pytest.raises(nanashi.NanashiError, match=r"^row 2: .*not UTF-8"):
        nanashi.anonymize_frame(pd.DataFrame({"memo": ["", "真壁\x00"]}))
    with pytest.raises(nanashi.NanashiError, match="name of a struct's field"):
        nanashi.anonymize_frame(pa.table({"seen": [{"真壁千景さん": 1}]}))
    with pytest.raises(nanashi.NanashiError, match="no column has the header"):
        nanashi.anonymize_frame(pa.table({"seen": [{"by": 1}]}), columns={"seen.bye": "drop"})
    with pytest.raises(TypeError, match="LazyFrame"):
        nanashi.anonymize_frame(pl.LazyFrame({"n": [1]}))


def test_tokumei_warns_at_the_callers_line() -> None:
    with pytest.warns(nanashi.NanashiWarning, match="nobody has reviewed") as caught:
        nanashi.anonymize_frame(pd.DataFrame({"memo": ["ok"]}), table="tokumei")
    assert caught[0].filename == __file__


@every_library
def test_empty_frames(library: str) -> None:
    assert as_lists(nanashi.anonymize_frame(LIBRARIES[library]({}))) == {}
    assert as_lists(nanashi.anonymize_frame(LIBRARIES[library]({"氏名": []}))) == {"氏名": []}


def test_a_mapping_reveals_a_frame(tmp_path: Path) -> None:
    frame = pd.DataFrame({"chart": [71, 72], "memo": ["真壁千景さん来院。", "鵜飼澪さん来院。"]})
    result = nanashi.anonymize_frame(frame, subject="chart", mapping=tmp_path / "mapping.csv")
    assert list(result["memo"]) == ["[氏名1]さん来院。"] * 2
    revealed = nanashi.reveal("[氏名1]さん", mapping=tmp_path / "mapping.csv", subject=result["chart"][1])
    assert revealed == "鵜飼澪さん"


def test_a_query_goes_through_it(key: Path) -> None:
    hospital, research = sqlalchemy.create_engine("sqlite://"), sqlalchemy.create_engine("sqlite://")
    pd.read_csv(NOTES).to_sql("notes", hospital, index=False)

    notes = pd.read_sql("SELECT * FROM notes", hospital)
    nanashi.anonymize_frame(notes, key=key, table="kamei").to_sql("notes", research, index=False)

    stored = pd.read_sql("SELECT * FROM notes", research)
    assert stored["患者ID"].nunique() == notes["患者ID"].nunique()
    assert "真壁" not in stored.to_csv() and stored["HbA1c"].equals(notes["HbA1c"])
