"""Spark in local mode, against the command line with the same key."""

import csv
import datetime
import io
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

import nanashi
import nanashi.spark
from nanashi._binary import find_binary

HEADERS = ["患者ID", "seq.no", "氏名", "col4", "memo"]
# col4 is known for dates by the whole column. Alone, the last subject's two values would not show it.
ROWS = [
    ("A1001", 1, "真壁 恒一", "20240105", "2024年1月5日、佐伯医師が真壁さんを診察。Hb 13.2 g/dL。"),
    ("Ａ１００１", 2, "真壁 恒一", "20240212", "2024年2月12日、長谷部医師に交代。佐伯医師から引き継ぎ。"),
    ("A1001", 3, "真壁 恒一", "20240301", "恒一は元気。連絡先は090-0000-1234。"),
    *((f"B20{i:02}", 1, "鵜飼 早苗", f"202403{i + 10}", "鵜飼さん、CRP 0.42 mg/dL。") for i in range(8)),
    (None, 1, None, "20240401", "2024年4月1日、電話03-1234-5678。"),
    (None, 2, None, "20240401", "2024年4月1日、電話06-1234-5678。"),
    ("C3003", 1, "黒須 蓮", "20240520", "黒須さん来院。"),
    ("C3003", 2, "黒須 蓮", "99999999", "著変なし。"),
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(Path(nanashi.__file__).parent.parent))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings: dict[str, Any] = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "3",
            "spark.sql.adaptive.enabled": "false",
            "spark.sql.session.timeZone": "Asia/Tokyo",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
            # So short a run gains nothing from compiling.
            "spark.sql.codegen.wholeStage": "false",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        }
        with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
            yield session


def test_any_partitions_give_what_the_command_gives(spark: SparkSession, key: Path) -> None:
    source = io.StringIO()
    csv.writer(source).writerows([HEADERS, *ROWS])
    command: list[str | Path] = [find_binary(), "anonymize", "--format", "csv", "--table", "kamei", "--key", key]
    printed = subprocess.run(command, input=source.getvalue().encode(), capture_output=True, check=True).stdout.decode()
    headers, *expected = csv.reader(io.StringIO(printed))
    assert not any(secret in printed for secret in ("真壁", "恒一", "佐伯", "A1001", "20240520", "090-0000"))
    assert "Hb 13.2 g/dL" in printed

    for rows, partitions in ((ROWS, 1), (ROWS[::-1], 4)):
        df = spark.createDataFrame(pa.table(list(zip(*rows, strict=True)), HEADERS)).repartition(partitions)
        result = nanashi.spark.anonymize(df, key=key, subject="患者ID", table="kamei")
        assert result.columns == headers
        assert sorted([str(cell or "") for cell in row] for row in result.collect()) == sorted(expected)


def test_types_hold_what_the_sample_lacks(spark: SparkSession, key: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(nanashi.spark, "_SAMPLE_ROWS", 2)
    # In Tokyo, this is the first day of 2024.
    seen = datetime.datetime(2023, 12, 31, 16, tzinfo=datetime.timezone.utc)
    same = {"weight": 61.5, "visit_date": seen, "saved": seen, "ward": "3F", "visit": {"notes": ["山田太郎さん"]}}
    rows = [{"mrn": 48210 + age, "age": age, **same} for age in (40, 41, 42, 43, 97)]
    df = spark.createDataFrame(pa.Table.from_pylist(rows))
    # Years alone, and no high age.
    built_in = subprocess.run([find_binary(), "table", "show", "safe-harbor"], capture_output=True, check=True).stdout
    table = key.with_name("years.toml")
    table.write_bytes(re.sub(rb"(?m)^standard\b.*", b"", built_in))
    result = nanashi.spark.anonymize(df, key=key, subject="mrn", columns={"ward": "drop", "saved": "keep"}, table=table)

    assert [kind for _, kind in result.dtypes] == [
        "string", "string", "double", "string", "timestamp", "struct<notes:array<string>>",
    ]  # fmt: skip
    got = result.toArrow().sort_by("age").to_pydict()
    assert got["age"][:4] == ["40", "41", "42", "43"] and "97" not in got["age"][4]
    assert got["weight"] == [61.5] * 5
    assert set(got["visit_date"]) == {"2024"} and set(got["saved"]) == {seen}
    assert "山田" not in str(got)


def test_text_is_not_forced_into_a_column_of_numbers() -> None:
    with pytest.raises(nanashi.NanashiError, match="column 1 became text"):
        nanashi.spark._fitted(pa.table({"a": [{"b": ["123"]}]}), pa.table({"a": [{"b": [1]}]}).schema)


@pytest.mark.parametrize(
    "wrong", [{"key": None}, {"key": "SECRET"}, {"subject": "x"}, {"mapping": "m"}, {"scope": "run"}]
)
def test_what_cannot_work_is_refused_at_once(spark: SparkSession, key: Path, wrong: dict[str, Any]) -> None:
    arguments: dict[str, Any] = {"key": key, "subject": "id", **wrong}
    with pytest.raises((nanashi.NanashiError, TypeError)) as refusal:
        nanashi.spark.anonymize(spark.range(1), **arguments)
    assert "SECRET" not in str(refusal.value)
