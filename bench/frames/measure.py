"""The Python half of `go run ./bench/frames`. Its arguments are a CSV file, and true for --fast."""

import importlib
import importlib.util
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import nanashi
from nanashi import _child
from nanashi._binary import find_binary

CALLS = 1000


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Return seconds on the clock, and of CPU here and in the program, which therefore starts cold each time."""
    _child._stop()
    cpu, began = sum(os.times()[:4]), time.perf_counter()
    work()
    wall = time.perf_counter() - began
    _child._stop()
    return wall, sum(os.times()[:4]) - cpu


def warm_calls(fast: bool) -> None:
    times = []
    for i in range(CALLS + 1):
        text = f"佐藤一さんは2024年3月{i % 28 + 1}日に来院。連絡先は03-0000-{i:04}。"
        began = time.perf_counter()
        nanashi.anonymize(text, fast=fast)
        times.append((time.perf_counter() - began) * 1000)
    cuts = statistics.quantiles(times[1:], n=100)
    print(
        f"anonymize, {len(text)} characters, fast={fast}: first call {times[0]:.0f} ms, "
        f"then median {cuts[49]:.2f} ms and 95th percentile {cuts[94]:.2f} ms"
    )


def frames(path: str, fast: bool) -> None:
    command = [str(find_binary()), "anonymize", path, "-o", f"{path}.out.csv", "--force", f"--fast={fast}"]
    csv_wall, csv_cpu = timed(partial(subprocess.run, command, capture_output=True, check=True))
    print(f"CSV file: {csv_wall:.1f} s, {csv_cpu:.1f} s of CPU")
    for library, reader in ("pandas", "pandas"), ("polars", "polars"), ("pyarrow", "pyarrow.csv"):
        if importlib.util.find_spec(library):
            frame = importlib.import_module(reader).read_csv(path)
            wall, cpu = timed(partial(nanashi.anonymize_frame, frame, fast=fast))
            print(
                f"{library}, {len(frame):,} notes: {wall:.1f} s, {cpu:.1f} s of CPU: "
                f"{csv_wall / wall:.0%} of the speed of CSV, {csv_cpu / cpu:.0%} by CPU"
            )


warm_calls(fast=False)
warm_calls(fast=True)
frames(sys.argv[1], sys.argv[2] == "true")
