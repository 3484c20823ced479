"""The crash tests in full, with their counts: `python -m tests.crash.long --help`."""

import gc
import math
import time
import traceback
from typing import Annotated

import typer

from tests.crash import damage
from tests.crash.rig.rig import folder_in_memory, rigged
from tests.crash.simulation.world import simulation
from tests.crash.sweep import STAGES, Sweep, a_log_to_import
from tests.support.desk import desk_after

THOROUGHLY_EVERY = 100

app = typer.Typer(pretty_exceptions_enable=False, add_completion=False)


@app.command("bytes")
def every_byte():
    """Cut a ledger at every byte, and give every byte every other value."""
    for kind in damage.KINDS:
        with folder_in_memory() as folder:
            desk = desk_after(damage.a_sample_ledger, folder)
            verdicts = damage.Sample(desk, damage.every_other_value).verdicts(kind)
        print(f"{kind.__name__}: {verdicts.total():,} {dict(verdicts)}", flush=True)


@app.command("calls")
def every_call(stages: Annotated[list[str] | None, typer.Argument()] = None):
    """Fail every call of these commands, and of the recovery from each failure."""
    with rigged(a_log_to_import) as rig:
        sweep = Sweep(rig)
        gc.freeze()
        for stage in stages or STAGES:
            sweep.of(stage)
            print(stage)
            _show(sweep.counts)
            sweep.counts.clear()


@app.command()
def seeds(
    span: Annotated[str, typer.Argument(help="FIRST-LAST, or one seed for its story.")],
    minutes: Annotated[float, typer.Option(help="Stop after so long.")] = math.inf,
):
    """Simulate a practice once for each seed."""
    first, _, last = span.partition("-")
    failed, deadline = [], time.monotonic() + 60 * minutes
    with simulation() as practice:
        gc.freeze()
        for seed in range(int(first), int(last or first) + 1):
            try:
                story = practice.play(seed, thoroughly=seed % THOROUGHLY_EVERY == 0)
            except Exception:
                traceback.print_exc()
                failed.append(seed)
            else:
                print("\n".join(story) if not last else ".", end="", flush=True)
            if time.monotonic() > deadline:
                break
    print(f"\nSeeds {first} to {seed}")
    _show(practice.counts)
    if failed:
        raise SystemExit(f"These seeds failed: {failed}")


def _show(counts):
    for (group, what), count in sorted(counts.items()):
        print(f"{count:>12,}  {group}: {what}", flush=True)


if __name__ == "__main__":
    app()
