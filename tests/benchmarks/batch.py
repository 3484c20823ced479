"""`candidates --json` for a whole practice, beside a plain read of the same ledgers.

    python -m tests.benchmarks.batch [CUSTOMERS]

Both are timed as whole commands, in turn, and the best of three is kept.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.processes import BIN, environment

PLAIN_READ = """
import hashlib, json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.read_bytes().splitlines():
        hashlib.sha256(line).digest()
        json.loads(line)
"""


def seconds(home, *command):
    start = time.perf_counter()
    subprocess.run(command, env=environment(home), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main(customers):
    with TemporaryDirectory() as folder:
        home = Path(folder) / "demo"
        built = seconds(home, BIN / "coachbench", "demo", "--no-serve", f"--customers={customers}")
        rounds = [
            (
                seconds(home, sys.executable, "-c", PLAIN_READ, home),
                seconds(home, BIN / "coachbench", "candidates", "--json"),
            )
            for _ in range(3)
        ]
    plain, ours = map(min, zip(*rounds, strict=True))
    print(f"{customers:,} customers, built in {built:.0f} s")
    print(f"plain read {plain:.1f} s; candidates {ours:.1f} s; ratio {ours / plain:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
