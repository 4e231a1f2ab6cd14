"""Anonymizes Parquet files of pyarrow, pandas and Polars, and opens the output in them.

Usage: check_parquet.py NANASHI
"""

import base64
import datetime as dt
import subprocess
import sys
import tempfile
import uuid
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

PLANTED = ["真壁", "鵜飼", "Makabe", "48213377", "55120934", "090-4412-7788", "1961-04-02"]
NOTES = ["真壁徹さんは HbA1c 7.2%。連絡先 090-4412-7788。", None, "鵜飼さん、Cr 1.34 mg/dL。"]
PEOPLE = {
    "patient_id": [48213377, 48213377, 55120934],
    "氏名": ["真壁徹", "真壁徹", "鵜飼花子"],
    "note": NOTES,
}
ADMITTED = [dt.datetime(2024, 3, day, 0, 30, tzinfo=ZoneInfo("Asia/Tokyo")) for day in (1, 11, 20)]
# These hold no identifier, and must come out as they went in.
KEPT = {
    "hba1c": pa.array([7.2, None, 1e-12]),
    "weight": pa.array([61.5, float("inf"), -0.25], pa.float32()),
    "creatinine": pa.array([Decimal("1.340"), Decimal("-0.005"), None], pa.decimal128(20, 3)),
    "dose": pa.array([Decimal("2.50"), None, Decimal("0.00")], pa.decimal128(5, 2)),
    "pulse": pa.array([200, 61, None], pa.uint8()),
    "fasting": pa.array([True, None, False]),
    "clock": pa.array([dt.time(8, 30, 1, 250), None, dt.time(0)], pa.time64("us")),
    "duration": pa.array([90, None, 5], pa.duration("s")),
    "nothing": pa.nulls(3),
    "unit": pa.array(["mg", "mg", None]).dictionary_encode(),
    "glucose": pa.array([[[101, None], []], None, [None]], pa.list_(pa.list_(pa.int32()))),
}


def write_sources(folder: Path) -> None:
    table = pa.table(
        PEOPLE
        | KEPT
        | {
            "birth_date": [dt.date(1961, 4, 2), dt.date(1961, 4, 2), None],
            "admission_date": pa.array(ADMITTED, pa.timestamp("ms", "Asia/Tokyo")),
            "visit_id": pa.array([uuid.UUID(int=7**40 + n).bytes for n in range(3)], pa.uuid()),
            "contacts": [[{"name": "鵜飼一郎", "phone": "090-4412-7788"}, None], [], None],
            "extra": pa.array(
                [[("name", "真壁徹"), ("真壁徹", "7.2"), ("Na", None)], [], None],
                pa.map_(pa.string(), pa.string()),
            ),
            "scan": [b"\x89PNG\x00Makabe", "真壁徹さん".encode(), "真壁".encode("cp932")],
            "真壁徹さんの所見": ["なし"] * 3,
        }
    )
    field = table.schema.field("note").with_metadata({"by": "Makabe"})
    table = table.cast(table.schema.set(2, field).with_metadata({"author": "Makabe"}))
    pq.write_table(table, folder / "visits.parquet", write_page_index=True, row_group_size=2)
    pq.write_table(table, folder / "notes.parquet", data_page_version="2.0", compression="zstd")
    pq.write_table(table.slice(0, 0), folder / "empty.parquet")
    simple = table.select([*PEOPLE, "admission_date", "hba1c"])
    pq.write_to_dataset(
        simple,
        folder / "table",
        ["patient_id", "氏名"],
        use_deprecated_int96_timestamps=True,
    )
    (folder / "table" / "_SUCCESS").touch()
    pq.write_metadata(table.schema, folder / "table" / "_common_metadata")
    pl.DataFrame(table.drop_columns(["visit_id", "extra"])).write_parquet(folder / "labs.parquet")
    frame = pd.DataFrame(PEOPLE | {"pulse": pd.array([61, None, 70], "Int64")})
    frame.attrs["author"] = "Makabe"
    frame.set_index("patient_id").to_parquet(folder / "frame.parquet")
    frame.to_csv(folder / "same.csv", index=False)


def check_nothing_planted(path: Path, root: Path) -> None:
    file = pq.ParquetFile(path)
    metadata = file.metadata.metadata or {}
    seen = "\n".join(
        [
            str(path.relative_to(root)),
            path.read_bytes().decode(errors="ignore"),
            base64.b64decode(metadata.get(b"ARROW:schema", b"")).decode(errors="ignore"),
            str(file.metadata.to_dict()),
            str(file.read().to_pylist()),
        ]
    )
    for planted in [*PLANTED, "%E7%9C%9F"]:
        assert planted not in seen, (path, planted)
    assert len(pl.read_parquet(path, glob=False)) == file.metadata.num_rows
    assert len(pd.read_parquet(path)) == file.metadata.num_rows


def check_output(source: Path, out: Path) -> None:
    for path in out.rglob("*.parquet"):
        check_nothing_planted(path, out)
    as_csv = pd.read_csv(out / "same.csv")
    for name in ["visits", "notes", "labs"]:
        before, after = (pq.read_table(folder / f"{name}.parquet") for folder in (source, out))
        assert after["patient_id"].to_pylist() == list(as_csv["patient_id"]), name
        for column in KEPT:
            assert after[column].to_pylist() == before[column].to_pylist(), (name, column)
            if name != "labs":  # Polars' lists and strings are Arrow's large ones.
                assert after[column].type == before[column].type, (name, column)
        first, missing, last = after["note"].to_pylist()
        assert "HbA1c 7.2%" in first and missing is None and "Cr 1.34 mg/dL" in last
        assert [c and len(c) for c in after["contacts"].to_pylist()] == [2, [], None]
        assert [value is None for value in after["scan"].to_pylist()] == [True, False, True]
    frame = pd.read_parquet(out / "frame.parquet")
    assert frame.index.name == "patient_id" and list(frame.index) == list(as_csv["patient_id"])
    assert frame["pulse"].dtype == "Int64"
    assert sorted(pq.read_table(out / "table")["hba1c"].drop_null().to_pylist()) == [1e-12, 7.2]


def main(nanashi: str, work: Path) -> None:
    def run(*arguments: str | Path) -> None:
        done = subprocess.run([nanashi, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    source = work / "source"
    source.mkdir()
    write_sources(source)
    for table in ["tags", "kamei"]:
        run("anonymize", "--fast", "--table", table, source, "-o", work / table)
        check_output(source, work / table)

    assert pq.read_table(work / "tags/visits.parquet")["birth_date"].type == pa.string()
    shifted = pq.read_table(work / "kamei/visits.parquet")["admission_date"]
    assert shifted.type == pa.timestamp("ms", "Asia/Tokyo"), shifted
    first, second, _ = shifted.to_pylist()
    assert first < ADMITTED[0] and second - first == ADMITTED[1] - ADMITTED[0]
    for path in (work / "kamei/table").rglob("*.parquet"):
        assert pq.ParquetFile(path).schema.column(1).physical_type == "INT96"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
