"""Where the nanashi program is."""

import os
import shutil
import sys
from importlib import metadata
from pathlib import Path

_NAME = "nanashi.exe" if sys.platform == "win32" else "nanashi"


def find_binary() -> Path:
    """Return the program that was installed with this package, or the one in $NANASHI_BINARY.

    The path is not searched: a program of another version could be on it.
    """
    if chosen := os.environ.get("NANASHI_BINARY"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise FileNotFoundError(f"NANASHI_BINARY is {chosen}, which is not a program")

    # The installer chose the folder of commands, and wrote it down in the package's list of files.
    packages = Path(__file__).absolute().parent.parent
    for package in metadata.distributions(name="nanashi", path=[str(packages)]):
        for file in package.files or []:
            if file.name == _NAME:
                # The list of "pip install --target" is wrong about the folder.
                for path in (packages / file, packages / file.parent.name / _NAME):
                    if path.is_file():
                        return path.resolve()
    raise FileNotFoundError(
        "the nanashi program was not installed with this package: "
        "install the package again with pip, or set NANASHI_BINARY to the program"
    )
