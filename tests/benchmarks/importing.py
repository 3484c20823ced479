"""Apple Health against a bare parse, a table against ten times its rows, and input past limits.

python -m tests.benchmarks.importing [apple] [tables] [limits] [--megabytes N]
"""

import argparse
import os
import resource
import subprocess
import sys
import time
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support.import_files import health_export, health_record, workbook
from tests.support.paths import SAMPLES
from tests.support.processes import BIN, environment

CUSTOMER = SAMPLES / "customer.toml"
DAYS = 3_650
MEMORY_CAP_BYTES = 1_000_000_000
# Each is handed every element, and does nothing with it.
BARE_PARSES = {
    "ElementTree's iterparse": """
import sys, xml.etree.ElementTree as tree
events = tree.iterparse(sys.argv[1], ["start"])
_, root = next(events)
for _ in events:
    root.clear()
""",
    "expat, with an empty handler": """
import sys, xml.parsers.expat as expat
parser = expat.ParserCreate()
parser.StartElementHandler = lambda name, attributes: None
with open(sys.argv[1], "rb") as file:
    while chunk := file.read(1 << 18):
        parser.Parse(chunk)
""",
}


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self):
        return f"{self.wall_s:6.1f} s wall {self.cpu_s:6.1f} s CPU {self.peak_mb:6.0f} MB"


def measured(command, home, status=0, cap=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))

    began = time.perf_counter()
    with subprocess.Popen(
        command,
        env=environment(home),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=limit if cap else None,
    ) as process:
        said = process.stderr.read().decode()
        _, outcome, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(outcome) == status, said
    assert "Traceback" not in said, said
    cost = Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1_000
    )
    return cost, said


def imported(path, **options):
    """Into a new home, as a whole command."""
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        for words in (["init"], ["customer", "add", CUSTOMER]):
            measured([BIN / "coachbench", *words], home)
        return measured([BIN / "coachbench", "import", path, "--customer", "c001"], home, **options)


def write_health_export(path, megabytes):
    """Ten years: each day a weigh-in, three meals with their correlations, and a watch's noise."""
    opening, closing = health_export("|").split("|")
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        for number in range(DAYS):
            day = date(2016, 1, 1) + timedelta(days=number)
            lines = [health_record("BodyMass", 78 + number % 9 / 10, "kg", f"{day} 07:10:00 +0900")]
            for hour in (10, 13, 19):
                start = f"{day} {hour}:00:00 +0900"
                meal = [health_record("DietaryEnergyConsumed", 700 + number % 50, "kcal", start)]
                for macro in ("Protein", "Carbohydrates", "FatTotal"):
                    meal.append(health_record(f"Dietary{macro}", 40.5, "g", start))
                lines += [*meal, "<Correlation>", *meal, "</Correlation>"]
            file.write("\n".join(lines) + "\n")
            beat = health_record("HeartRate", 61, "count/min", f"{day} 08:00:00 +0900", "Watch")
            beat = beat.replace("/>", f' sourceVersion="10.1" creationDate="{day} 08:00:05 +0900">')
            beat += '\n <MetadataEntry key="HKMetadataKeyHeartRateMotionContext" value="0"/>\n'
            beat += "</Record>\n"
            due = megabytes * 1_000_000 * (number + 1) // DAYS - file.tell()
            file.write(beat * (due // len(beat) + 1))
        file.write(closing)


def apple(folder, megabytes):
    path = folder / "export.xml"
    write_health_export(path, megabytes)
    ours, _ = imported(path)
    print(f"Apple Health, {path.stat().st_size / 1e6:,.0f} MB\n  {'coachbench import':30} {ours}")
    for name, script in BARE_PARSES.items():
        bare, _ = measured([sys.executable, "-c", script, path], folder)
        ratios = f"{ours.wall_s / bare.wall_s:.2f} wall, {ours.cpu_s / bare.cpu_s:.2f} CPU"
        print(f"  {name:30} {bare}   import is {ratios} (goal 2)")
    path.unlink()


def write_table(path, rows):
    start = datetime.fromisoformat("2000-01-01 00:01")
    with path.open("w", encoding="utf-8") as file:
        file.write("date,weight_kg,body fat,memo\n")
        for number in range(rows):
            moment = start + timedelta(minutes=37 * number)
            file.write(f"{moment:%Y-%m-%d %H:%M},{70 + number % 29 / 10:.1f},{15 + number % 7},\n")


def tables(folder, _):
    costs = []
    for rows in (30, 30_000, 300_000):
        write_table(folder / "table.csv", rows)
        costs.append(imported(folder / "table.csv")[0])
        print(f"A table of {rows:9,} rows {costs[-1]}")
    start, few, many = costs
    for name in ("wall_s", "cpu_s"):
        begin, small, large = (getattr(cost, name) for cost in (start, few, many))
        net = (large - begin) / (small - begin)
        print(f"  {name}: {large / small:.1f} times (goal 11); {net:.1f} without starting up")


def write_bomb(path, name, opening, megabytes):
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w", force_zip64=True) as entry:
        entry.write(opening)
        for _ in range(megabytes):
            entry.write(b"\n" * 1_000_000)


def write_sparse(path, opening, size):
    with path.open("wb") as file:
        file.write(opening)
        file.truncate(size)


def limits(folder, _):
    corner = workbook(log=[["day", "kg"], *[[]] * 1_000_000, [None] * 16_000 + [1]])
    writers = {
        "A table of 201 MB": lambda path: write_sparse(path, b"day,kg\n", 201_000_000),
        "Apple Health, 8.1 GB": lambda path: write_sparse(path, b"<HealthData>", 8_100_000_000),
        "A zip that unpacks to 900 MB": lambda path: write_bomb(path, "a", b"day,kg\n", 900),
        "A workbook that unpacks to 900 MB": lambda path: write_bomb(
            path, "xl/workbook.xml", b"", 900
        ),
        "A workbook with a far corner": lambda path: path.write_bytes(corner),
        "XML, 10 million deep": lambda path: path.write_text("<HealthData>" + "<a>" * 10**7),
        "JSON, 10 million deep": lambda path: path.write_text(
            '[{"logId":1,"weight":' + "[" * 10**7
        ),
    }
    print(f"Refusals, with data capped at {MEMORY_CAP_BYTES / 1e6:,.0f} MB")
    for name, write in writers.items():
        write(folder / "file")
        cost, said = imported(folder / "file", status=1, cap=MEMORY_CAP_BYTES)
        print(f"  {name:34} {cost.wall_s:4.1f} s   {said.splitlines()[-1][:60]}")


def main():
    parts = {"apple": apple, "tables": tables, "limits": limits}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--megabytes", type=int, default=1_000)
    arguments = parser.parse_args()
    for name in arguments.parts:
        with TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments.megabytes)


if __name__ == "__main__":
    main()
