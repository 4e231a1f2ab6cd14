"""anonymize, detect and reveal."""

import subprocess
import traceback
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import pytest

import nanashi
from nanashi._binary import find_binary

NOTE = "真壁千景さんは2024年3月14日に来院。橋本病の既往あり。連絡先は03-0000-5678。"


def test_options_are_those_of_the_command_line(key: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    assert nanashi.anonymize(NOTE) == "[氏名1]さんは[日付1]に来院。橋本病の既往あり。連絡先は[電話1]。"

    monkeypatch.chdir(tmp_path)  # After the program has started.
    Path("places.txt").write_text("ぽぷら\n", encoding="utf-8")
    text = NOTE + "ぽぷらに通う。"
    Path("00481516.txt").write_text(text, encoding="utf-8")
    flags: list[str | Path] = ["--table", "surrogate", "--key", key, "--identifiers", "places.txt", "--fast"]
    expected = subprocess.run([find_binary(), "anonymize", "00481516.txt", *flags], capture_output=True, check=True)
    for given in key, key.read_bytes():
        result = nanashi.anonymize(
            text, subject="00481516", table="surrogate", key=given, identifiers="places.txt", fast=True
        )
        assert result == expected.stdout.decode()
        assert "ぽぷら" not in result


def test_a_list_that_changes_is_read_again(tmp_path: Path) -> None:
    names = tmp_path / "names.txt"
    names.write_text("ひだまり\n", encoding="utf-8")
    assert "qzxv" in nanashi.anonymize("the qzxv was seen", identifiers=[names])
    names.write_text("qzxv\n", encoding="utf-8")
    assert "qzxv" not in nanashi.anonymize("the qzxv was seen", identifiers=[names])


def test_reveal(tmp_path: Path) -> None:
    mapping = tmp_path / "mapping.csv"
    assert nanashi.reveal(nanashi.anonymize(NOTE, mapping=mapping, subject=7), mapping=mapping, subject="7") == NOTE
    with pytest.warns(nanashi.NanashiWarning, match=r"unknown \(1\)"):
        assert nanashi.reveal("[氏名1]と[氏名9]", mapping=mapping, subject=7) == "真壁千景と[氏名9]"


def test_spans_index_the_python_string() -> None:
    found = nanashi.detect("😀𠮷\r\n" + NOTE)
    assert {("NAME", "真壁千景", False), ("DISEASE", "橋本病", True)} <= {(s.label, s.text, s.protected) for s in found}
    assert "真壁" not in repr(found)
    assert not nanashi.detect("")


def test_a_notebook_draws_text_as_text() -> None:
    text = '<script>alert(1)</script> &amp; "真壁千景さん" https://example.com/?a=1&lt=2 <img src=x onerror=alert(1)>'
    tags: list[str] = []
    shown: list[str] = []

    class Page(HTMLParser):
        def handle_starttag(self, tag: str, attrs: object) -> None:
            tags.append(tag)

        def handle_data(self, data: str) -> None:
            shown.append(data)

    found = nanashi.detect(text)
    Page().feed(found._repr_html_())
    assert len(found) >= 2
    assert tags == ["div"] + ["mark", "small"] * len(found)
    assert "".join(part for part in shown if part not in {span.label for span in found}) == text


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("真壁千景\x00", {}, "not UTF-8"),
        ("真壁千景\udc90", {}, "wrong encoding"),
        (NOTE, {"identifiers": ["真壁千景"]}, "name files"),
        (NOTE, {"key": "真壁千景"}, "key file"),
        (NOTE, {"key": "真壁千景".encode()}, "key"),
        (NOTE, {"table": "nothing"}, "neither a file nor"),
        (NOTE, {"scope": "ward"}, "scope"),
        (NOTE, {"jobs": "真壁千景"}, "wrong type"),
    ],
)
def test_errors_hold_no_text(text: str, options: dict[str, Any], cause: str) -> None:
    with pytest.raises(nanashi.NanashiError, match=cause) as caught:
        nanashi.anonymize(text, **options)
    assert caught.value.__context__ is None
    assert "真壁" not in "".join(traceback.format_exception(caught.value))
    assert nanashi.anonymize("真壁千景さん") == "[氏名1]さん"


def test_misspelt_options_are_refused() -> None:
    with pytest.raises(TypeError, match="tabel"):
        nanashi.anonymize(NOTE, tabel="kamei")  # type: ignore[call-arg]
    with pytest.raises(TypeError, match="bytes"):
        nanashi.anonymize(NOTE.encode())  # type: ignore[arg-type]
