"""Runs the Python example of a README, and checks each line that it prints against the example's comments."""

import contextlib
import io
import re
import sys
from pathlib import Path

readme = Path(sys.argv[1]).read_text(encoding="utf-8")
example = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[0]
with contextlib.redirect_stdout(io.StringIO()) as output:
    exec(example, {})  # noqa: S102 - the README's own.
printed = output.getvalue().splitlines()
if not printed or any(f"# {line}\n" not in example for line in printed):
    sys.exit(f"The example printed what the README does not show: {printed}")
