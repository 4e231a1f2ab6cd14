"""The one warm process behind every call. cmd/nanashi/pipe.go is the other end."""

import atexit
import contextlib
import errno
import io
import json
import os
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from typing import Any, cast

from ._binary import find_binary
from ._errors import NanashiError, NanashiWarning

_WRITE_BYTES = 1 << 16
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class _Child:
    """A running `nanashi pipe`. It ends when its input is closed, which the end of this process does too."""

    def __init__(self) -> None:
        binary = find_binary()
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        self.process = subprocess.Popen(
            [binary, "pipe"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A buffer has a lock and may hold half a request, and a fork would inherit both.
            bufsize=0,
            # It must not hold on to the caller's folder, nor take a Ctrl-C that is meant for the caller.
            cwd=binary.anchor,
            start_new_session=True,
            creationflags=flags,
        )
        self._input = cast(io.FileIO, self.process.stdin)
        self._output = cast(io.FileIO, self.process.stdout)
        self._lines = io.BufferedReader(self._output, _WRITE_BYTES)

    def exchange(self, request: bytes, rows: Iterable[object]) -> tuple[dict[str, Any], list[Any]]:
        pending = bytearray(request)
        for row in rows:
            pending += _line(row)
            if len(pending) >= _WRITE_BYTES:
                self._drain(pending)
        self._drain(pending)
        replies: list[bytes] = []
        while (line := self._lines.readline()).startswith(b"["):
            replies.append(line)
        if line.startswith(b"{") and line.endswith(b"\n"):
            return json.loads(line), json.loads(b"[%b]" % b",".join(replies))
        raise BrokenPipeError(errno.EPIPE, "the program has ended")

    def _drain(self, pending: bytearray) -> None:
        while pending:
            del pending[: self._input.write(pending)]

    def close_pipes(self) -> None:
        self._input.close()
        self._output.close()

    def stop(self) -> None:
        self.close_pipes()
        try:
            self.process.wait(timeout=1)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


_child: _Child | None = None
_turn = threading.Lock()
# Held while a child starts, so that no fork inherits pipes that it does not know of.
_starting = threading.RLock()


def call(
    request: dict[str, Any], rows: Callable[[], Iterable[object]] = tuple, stacklevel: int = 3
) -> tuple[Any, list[Any]]:
    """Send a request and its rows, and return the result and the rows that came back."""
    line = _line(request)
    with _turn:
        # A request can be repeated: a mapping that has its rows already gives the same answer.
        answer = _attempt(line, rows()) or _attempt(line, rows())
    if answer is None:
        raise NanashiError("the nanashi program ended before it answered, twice: it may have run out of memory")
    reply, replies = answer
    if "error" in reply:
        raise NanashiError(reply["error"])
    if "notice" in reply:
        warnings.warn(reply["notice"], NanashiWarning, stacklevel=stacklevel)
    return reply["result"], replies


def _attempt(request: bytes, rows: Iterable[object]) -> tuple[dict[str, Any], list[Any]] | None:
    global _child
    if _child is None:
        with _starting:
            _child = _Child()
    try:
        return _child.exchange(request, rows)
    except BaseException as error:
        # After an interruption, the next call would read this one's answer.
        _stop()
        # Windows calls a broken pipe an invalid argument.
        if isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL):
            return None
        raise


def _line(value: object) -> bytes:
    # The encoder's own error would carry the text along.
    with contextlib.suppress(UnicodeEncodeError):
        return _to_json(value).encode() + b"\n"
    raise NanashiError("the text has lone surrogates: it was decoded in the wrong encoding")


@atexit.register
def _stop() -> None:
    global _child
    child, _child = _child, None
    if child is not None:
        child.stop()


def _leave_child_to_parent() -> None:
    global _child, _turn
    _starting.release()
    child, _child, _turn = _child, None, threading.Lock()
    if child is not None:
        child.close_pipes()
        child.process.returncode = 0  # It is not this process's to wait for.


if sys.platform != "win32":
    os.register_at_fork(
        before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_leave_child_to_parent
    )
