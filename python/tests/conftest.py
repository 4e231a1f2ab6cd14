"""The tests run the installed program, or the one in $NANASHI_BINARY."""

import subprocess
from pathlib import Path

import pytest

from nanashi._binary import find_binary


@pytest.fixture(scope="session")
def key(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("key") / "test.key"
    subprocess.run([find_binary(), "key", "new", path], capture_output=True, check=True)
    return path
