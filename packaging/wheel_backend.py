"""The build backend that pip calls (PEP 517). The Go program beside it makes the wheel."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path


class UnsupportedOperation(Exception):
    """Tells a build tool to make the wheel straight from the source."""


def _target() -> str:
    """The platform of this Python, which under emulation is not that of Go."""
    machine = sysconfig.get_platform().removeprefix("win-") if sys.platform == "win32" else platform.machine()
    processor = {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine)
    return f"{platform.system().lower()}/{processor}"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    go = shutil.which("go")
    if go is None:
        sys.exit("Building nanashi needs Go 1.26 or later on the path (https://go.dev/dl/). A built wheel does not.")
    built = subprocess.run(
        [go, "run", "-trimpath", "./packaging", "-only-wheel", "-out", wheel_directory, _target()],
        env={**os.environ, "GOOS": "", "GOARCH": "", "GOWORK": "off", "CGO_ENABLED": "0"},
        stdout=subprocess.PIPE,
        check=False,
    )
    if built.returncode != 0:
        sys.exit(built.returncode)  # It has said why.
    return Path(os.fsdecode(built.stdout.strip())).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("nanashi has no source package: build a wheel from a clone")
