"""`candidates --json` for a whole practice, beside a plain read of the same ledgers.

    python -m tests.benchmarks.batch [HOME]

Without a home it builds a demo of 10,000 customers, which takes some minutes. Both are timed as
whole commands, in turn, and the best of three is kept.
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


def compare(home):
    plain_read = (sys.executable, "-c", PLAIN_READ, home)
    candidates = (BIN / "coachbench", "candidates", "--json")
    rounds = [(seconds(home, *plain_read), seconds(home, *candidates)) for _ in range(3)]
    plain, ours = map(min, zip(*rounds, strict=True))
    print(f"plain read {plain:.1f} s; candidates {ours:.1f} s; ratio {ours / plain:.2f} (goal 1)")


def with_a_large_home(compare):
    if sys.argv[1:]:
        compare(Path(sys.argv[1]))
        return
    with TemporaryDirectory() as folder:
        home = Path(folder) / "demo"
        seconds(home, BIN / "coachbench", "demo", "--no-serve", "--customers=10000")
        compare(home)


if __name__ == "__main__":
    with_a_large_home(compare)
