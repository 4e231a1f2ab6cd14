"""The life of the process behind the calls."""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pytest

import nanashi
from nanashi import _child

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")


def answers(number: int) -> bool:
    return nanashi.anonymize(f"真壁千景さん、{number}mg。") == f"[氏名1]さん、{number}mg。"


def process() -> "subprocess.Popen[bytes]":
    assert answers(1)
    assert _child._child is not None
    return _child._child.process


def test_threads_share_one_process_and_get_their_own_answers() -> None:
    before = process()
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(answers, range(100)))
    assert process() is before


def test_a_frame_is_sent_again_if_it_dies_meanwhile() -> None:
    before = process()

    def rows() -> Iterator[object]:
        yield [["0", "", "", "真壁千景さん" + " " * 70_000]]
        before.kill()
        yield [["0", "", "", "ok"]]

    _, replies = _child.call({"call": "frame", "headers": ["memo"], "rows": 2}, rows)
    assert [texts[0].strip() for texts in replies] == ["memo", "[氏名1]さん", "ok"]
    assert process() is not before


def test_an_interrupted_call_leaves_nothing_for_the_next() -> None:
    def rows() -> Iterator[object]:
        yield [["0", "", "", "x" * 100_000]]
        raise KeyboardInterrupt

    before = process()
    with pytest.raises(KeyboardInterrupt):
        _child.call({"call": "frame", "headers": ["memo"], "rows": 2}, rows)
    assert before.poll() is not None
    assert answers(2)


@posix
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_in_the_middle_of_a_call_gets_a_process_of_its_own() -> None:
    before = process()
    with _child._turn:
        if (pid := os.fork()) == 0:
            try:
                signal.alarm(60)
                os._exit(process().pid == before.pid)
            finally:
                os._exit(2)
    assert all(answers(number) for number in range(20))
    assert os.waitpid(pid, 0)[1] == 0
    assert process() is before


@posix
def test_it_ends_with_a_killed_parent_whose_fork_lives_on() -> None:
    # The program alone inherits the end of a pipe, which therefore closes when the program ends.
    script = """
import functools, os, subprocess, sys, nanashi
end = int(sys.argv[1])
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[end])
nanashi.anonymize("")
os.close(end)
if os.fork() == 0:
    sys.stdin.read()
else:
    os.kill(os.getpid(), 9)
"""
    watched, end = os.pipe()
    env = {**os.environ, "PYTHONPATH": os.path.dirname(nanashi.__path__[0])}
    command = [sys.executable, "-c", script, str(end)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[end], env=env) as parent:
        os.close(end)
        assert parent.wait() == -signal.SIGKILL
        assert select.select([watched], [], [], 60)[0] == [watched]
    os.close(watched)
