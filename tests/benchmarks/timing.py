"""Whole commands, timed from outside, with the processes that they start."""

import resource
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from tests.support.processes import BIN, environment


@dataclass(frozen=True, order=True)
class Cost:
    wall_s: float
    cpu_s: float
    total_mb: float = 0  # at the peak, of all its processes together
    largest_mb: float = 0  # of any one of them

    def __str__(self):
        memory = f"; {self.total_mb:,.0f} MB, {self.largest_mb:,.0f} in one process"
        return f"{self.wall_s:.2f} s (CPU {self.cpu_s:.2f}{memory if self.total_mb else ''})"

    def less(self, other):
        return Cost(self.wall_s - other.wall_s, self.cpu_s - other.cpu_s)

    def over(self, other):
        return f"{self.wall_s / other.wall_s:.2f} (by CPU {self.cpu_s / other.cpu_s:.2f})"


def cost_of(home, *command):
    variables = environment(home)
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed coachbench is compiled
    cpu_before, began = _children_cpu_s(), time.perf_counter()
    process = subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL)
    sizes, ended = [[0]], threading.Event()
    watcher = threading.Thread(target=_watch, args=(psutil.Process(process.pid), sizes, ended))
    watcher.start()
    status, wall_s = process.wait(), time.perf_counter() - began
    ended.set()
    watcher.join()
    assert status == 0, command
    return Cost(wall_s, _children_cpu_s() - cpu_before, max(map(sum, sizes)), max(map(max, sizes)))


def coachbench(home, *arguments):
    return cost_of(home, BIN / "coachbench", *map(str, arguments))


def build_demo(home, customers):
    return coachbench(home, "demo", "--no-serve", "--customers", customers)


def _children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _watch(process, sizes, ended):
    while not ended.wait(0.2):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            sizes.append([each.memory_info().rss / 1e6 for each in family])
