"""Work that kills its worker. It is apart from its test so that a worker need import little."""

import os
import signal
from contextlib import suppress


def dying_once(fuse, work, shard):
    """Whoever removes the fuse is killed, with the shard done and its result not yet given."""
    result = work(shard)
    with suppress(FileNotFoundError):
        fuse.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return result
