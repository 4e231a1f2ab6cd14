"""Make a stored workspace with an old nanashi: python3 make.py BINARY NAME.tar.gz."""

import json
import subprocess
import sys
import tarfile
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any

USERS = ["root", "mori", "kudo", "ueda"]
SURNAMES = ["真壁", "鵜飼", "梶浦", "篠原", "戸田", "桑野", "柳井"]
GIVEN_NAMES = ["千景", "澪", "修平", "美佐子", "健吾"]
CLUB = "空中将棋"
WARD, STUDY = "/projects/1", "/projects/2"


def notes(first: int, last: int) -> str:
    rows = ["患者ID,氏名,記載日,HbA1c,経過記録"]
    for i in range(first, last):
        name = SURNAMES[i % 7]
        text = f"{name}さんは3月{i % 28 + 1}日に受診。{SURNAMES[(i + 3) % 7]}先生が橋本病と診断。"
        text += f"連絡先は03-0000-{1000 + i}。" + (f"趣味は{CLUB}。" if i % 20 == 2 else "")
        rows.append(f"{481500 + i},{name} {GIVEN_NAMES[i % 5]},2024/03/{i % 28 + 1:02},6.{i % 10},{text}")
    return "\n".join(rows) + "\n"


class Site:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder, self.address = binary, folder, ""
        self.tokens: dict[str, str] = {}

    def run(self, line: str, typed: str = "") -> None:
        command = [self.binary, *line.split(), "--workspace", "workspace"]
        subprocess.run(command, cwd=self.folder, input=typed.encode(), check=True)

    def load(self, name: str, content: str, options: str) -> None:
        (self.folder / name).write_text(content)
        self.run(f"import {name} {options}")

    def export(self, folder: str, project: str) -> None:
        self.run(f"sweep clear --all --project {project}")
        self.run(f"export -o {folder} --project {project}")
        for paper in (self.folder / folder).glob("nanashi-release.*"):
            paper.unlink()

    @contextmanager
    def serving(self) -> Iterator[None]:
        command = [self.binary, "serve", "--listen", "127.0.0.1:0", "--workspace", "workspace"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            self.address = server.stdout.readline().split()[-1]
            try:
                yield
            finally:
                server.terminate()

    def request(self, line: str, body: Any) -> urllib.request.Request:
        method, path = line.split()
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        return urllib.request.Request(f"{self.address}/api{path}", data, headers, method=method)

    def sign_in(self, user: str) -> None:
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))
        browser.open(self.request("POST /sign-in", {"name": user, "password": f"the password of {user}"}))
        self.tokens[user] = json.load(browser.open(self.request("POST /me/tokens", {"name": "etl"})))["secret"]

    def call(self, user: str, line: str, body: Any = None) -> Any:
        request = self.request(line, body)
        request.add_header("Authorization", f"Bearer {self.tokens[user]}")
        return json.loads(urllib.request.urlopen(request).read() or "null")

    def review(self, user: str, project: str, record: int, step: str, mark: str = "") -> None:
        path = f"{project}/records/{record}"
        opened = self.call(user, f"POST {path}/open")
        result = opened["result"]
        if mark:
            start = opened["fields"][-1]["text"].index(mark)
            span = {"start": start, "end": start + len(mark), "label": "FACILITY", "score": 1, "reason": "reviewer"}
            others = [s for s in result["spans"][-1] if s["end"] <= start or s["start"] >= span["end"]]
            result["spans"][-1] = sorted([*others, span], key=lambda s: int(s["start"]))
        if record == 4:
            result["overrides"] = [{"original": "03-0000-1003", "replacement": "自宅の電話"}]
        body = {"version": opened["version"], "result": result, "activeMs": 1500}
        if step == "hold":
            body["reason"] = "主治医に確認する"
        self.call(user, f"{'PUT' if step == 'draft' else 'POST'} {path}/{step}", body)


def work(site: Site) -> None:
    for user in USERS:
        site.sign_in(user)
    table = site.call("root", f"GET {STUDY}/tables")[1]["source"]
    site.call("root", f"PUT {STUDY}/tables", {"name": "ours", "source": table})
    site.call("root", f"PATCH {STUDY}", {"table": "ours"})
    for record in [1, 2, *range(4, 31)]:
        site.review("mori", WARD, record, "confirm")
    site.export("earlier", "ward")
    site.review("mori", WARD, 3, "confirm", CLUB)  # Which record 23 has left unmarked.
    site.review("kudo", WARD, 35, "hold")
    site.review("kudo", WARD, 36, "draft", "連絡先")
    site.review("mori", STUDY, 46, "confirm")
    site.review("kudo", STUDY, 46, "confirm")
    for record in [47, 48, 49]:
        site.review("mori", STUDY, record, "confirm", "連絡先")
    site.review("kudo", STUDY, 47, "confirm")
    settings = site.call("root", f"GET {STUDY}/settings")
    settings.pop("$schema", None)
    site.call("root", f"PUT {STUDY}/settings", settings | {"maxRounds": 0})
    site.review("kudo", STUDY, 48, "confirm")
    site.call("root", f"PUT {STUDY}/settings", settings)
    site.review("kudo", STUDY, 49, "confirm")
    site.run("model train --project ward")
    site.run("user disable ueda")
    time.sleep(8)  # For the background jobs.


def ask(site: Site) -> list[dict[str, Any]]:
    questions: list[tuple[str, str, Any]] = [("root", "GET /users", None), ("kudo", "GET /me", None)]
    reads = ["members", "tables", "columns", "settings", "model", "models", "flags"]
    searches = ["records", "dictionaries/protected", "dictionaries/identifiers", "lessons"]
    for project in [WARD, STUDY]:
        questions += [("root", f"GET {project}/{path}", None) for path in ["imports", *reads]]
        questions += [("root", f"POST {project}/{path}/search", {}) for path in searches]
    questions += [("kudo", f"POST {WARD}/records/{record}/open", None) for record in [3, 4, 35, 36]]
    questions += [("mori", f"POST {STUDY}/records/{record}/open", None) for record in [46, 49]]
    return [{"user": u, "call": c, "body": b, "answer": site.call(u, c, b)} for u, c, b in questions]


def sign(site: Site) -> dict[str, str]:
    """Make a release under each kind of key, and return the flags that repeat each."""
    site.load("signed.csv", notes(53, 59), "--project signed")
    with site.serving():
        for row in site.call("root", "POST /projects/3/records/search", {})["records"]:
            site.review("root", "/projects/3", row["id"], "confirm")
    subprocess.run([site.binary, "key", "new", "tokens.key"], cwd=site.folder, check=True)
    site.run("sweep mask --all --project signed")
    releases = {}
    for table, options in [("letters", ""), ("surrogate", "--new-key"), ("kamei", "--key tokens.key"), ("tokumei", "")]:
        site.run(f"table use {table} --project signed")
        if table == "tokumei":
            site.run("rare clear --all --project signed")
        site.run(f"export -o made --project signed {options}")
        number = str(json.loads((site.folder / "made/nanashi-release.json").read_text())["release"])
        (site.folder / "releases").mkdir(exist_ok=True)
        (site.folder / "made").rename(site.folder / "releases" / number)
        releases[number] = {"kamei": options, "tokumei": "finalised"}.get(table, "")
    site.run("model export --project ward -o site.model")
    (site.folder / "visits.csv").write_text("患者ID,受診日\n481500,2024/04/01\nA-77,令和6年5月2日\n")
    command = "anonymize visits.csv --table kamei --key tokens.key -o visits.kamei.csv"
    subprocess.run([site.binary, *command.split()], cwd=site.folder, check=True)
    return releases


def main(binary: str, archive: str, folder: Path) -> None:
    site = Site(binary, folder)
    site.load("notes.csv", notes(0, 43), "--project ward")
    site.load("labs.csv", "患者ID,記載日,HbA1c\n481500,2024/04/01,6.4\n481501,2024/04/02,7.0\n", "--project ward")
    site.load("study.csv", notes(43, 49), "--project study --reviewers 2")
    for user in USERS:
        site.run(f"user add {user}" + (" --admin" if user == "root" else ""), f"the password of {user}\n")
    for project in ["ward", "study"]:
        site.run(f"user role mori manager --project {project}")
        site.run(f"user role kudo reviewer --project {project}")
    site.run("dict add protected 鵜飼症候群 --label DISEASE --project ward")
    site.run("dict add identifiers ひだまり荘 --label FACILITY --project ward")
    with site.serving():
        work(site)
        answers = ask(site)
        audit = site.call("root", "GET /audit")
    for project in ["ward", "study"]:
        site.export(f"exports/{project}", project)
    releases = sign(site)
    site.load("late.csv", notes(50, 53), "--project late --no-wait")
    facts = {"tokens": site.tokens, "answers": answers, "audit": audit, "releases": releases}
    paths = ["workspace/nanashi.db", "exports", "facts.json"]
    site.run("backup -o plain.backup")
    for line in ["restore plain.backup --new-key-file", "backup -o site.backup --key-file"]:
        subprocess.run([binary, *line.split(), "tokens.key", "--workspace", "copy"], cwd=folder, check=True)
    paths += ["releases", "tokens.key", "site.model", "site.backup", "visits.csv", "visits.kamei.csv"]
    (folder / "facts.json").write_text(json.dumps(facts, ensure_ascii=False))
    with tarfile.open(archive, "w:gz") as tar:
        for path in paths:
            tar.add(folder / path, path)
    assert not (folder / "workspace/nanashi.db-wal").exists()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(str(Path(sys.argv[1]).resolve()), sys.argv[2], Path(scratch))
