"""Every way to cut one stream short or to change one of its bytes, and the verdict it is due.

The verdicts are worked out here from where the newlines are, without the code that gives them.
"""

from collections import Counter
from itertools import product

from pipelines.ledger.rows import Entry
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.observations import Observed
from tests.support.builders import d


def a_sample_ledger(desk):
    """Two single rows, the second in Korean, and then an append of two."""
    desk.register()
    desk.observe(Observed(flow="operator", day=d(1), weight_g=78_000))
    desk.observe(Observed(flow="daily", day=d(2), notes={"meals": "제육덮밥\u2028김치"}))
    desk.log(3, 4)


def one_bit_or_a_newline(byte):
    return {byte ^ 1 << byte % 8, ord("\n")} - {byte}


def every_other_value(byte):
    return set(range(256)) - {byte}


class Sample:
    """Each method tries all of one kind of damage on the real files, and counts the verdicts."""

    def __init__(self, desk, changes):
        self._desk, self._stream, self._changes = desk, desk.ledgers.observations, changes
        self._data, self._head = self._stream.path.read_bytes(), self._stream.head_path.read_bytes()
        self._rows = self._stream.rows()

    def cut_at_every_byte(self):
        for length in range(len(self._data)):
            yield self._data[:length], self._head, ("rows_lost", *self._place_of(length))

    def changed_at_every_byte(self):
        for offset, data in self._changed(self._data):
            yield data, self._head, ("row_corrupt", *self._place_of(offset))

    def head_cut_at_every_byte(self):
        for length in range(len(self._head)):
            yield self._data, self._head[:length], ("head_corrupt", 0, 0)

    def head_changed_at_every_byte(self):
        """A wrong length cannot be told from a wrong file, so it may be blamed on the file."""
        start = self._head.index(b'"length":') + len(b'"length":')
        digits = range(start, self._head.index(b",", start))
        for offset, head in self._changed(self._head):
            yield self._data, head, "any damage" if offset in digits else ("head_corrupt", 0, 0)

    def rows_deleted_doubled_and_swapped(self):
        """Every sequence of up to one more than its rows, but for those that begin as it does."""
        lines = [line + b"\n" for line in self._data.split(b"\n")[:-1]]
        for count in range(len(lines) + 2):
            for order in product(lines, repeat=count):
                data = b"".join(order)
                if self._data.startswith(data) and data != self._data:
                    yield data, self._head, ("rows_lost", *self._place_of(len(data)))
                elif not data.startswith(self._data):
                    yield data, self._head, "any damage"
                elif data != self._data:
                    yield data, self._head, ("row_corrupt", len(lines) + 1, len(self._data))

    def unacknowledged_append_cut_or_changed(self):
        """Past the head, the same harm is a torn tail: the earlier rows stand, and no more."""
        entries = [
            Entry(Observed(flow="import", day=d(n), weight_g=77_000), f"{n}") for n in (5, 6)
        ]
        with self._desk.home.lock(self._stream.owner) as held:
            self._stream.append(held, entries, by="test", now=self._desk.clock())
        tail = self._stream.path.read_bytes().removeprefix(self._data)
        for length in range(len(tail)):
            yield self._data + tail[:length], self._head, "the same rows"
        for _, changed in self._changed(tail):
            yield self._data + changed, self._head, "the same rows"

    def verdicts(self, kind):
        counts = Counter()
        for data, head, due in kind(self):
            given = self._verdict(data, head)
            is_damage = isinstance(given, tuple)
            assert given == due or (due == "any damage" and is_damage), (data, head)
            counts[given[0] if is_damage else given] += 1
        assert self._verdict(self._data, self._head) == "the same rows"
        return counts

    def _verdict(self, data, head):
        self._stream.path.write_bytes(data)
        self._stream.head_path.write_bytes(head)
        try:
            return "the same rows" if self._stream.rows() == self._rows else "different data"
        except LedgerDamaged as damage:
            return tuple(damage.finding.params[name] for name in ("problem", "row", "offset"))

    def _changed(self, data):
        for offset, byte in enumerate(data):
            for other in self._changes(byte):
                yield offset, data[:offset] + bytes([other]) + data[offset + 1 :]

    def _place_of(self, offset):
        """The row that holds this byte, and where that row begins."""
        before = self._data[:offset]
        return before.count(b"\n") + 1, before.rfind(b"\n") + 1


KINDS = (
    Sample.cut_at_every_byte,
    Sample.changed_at_every_byte,
    Sample.head_cut_at_every_byte,
    Sample.head_changed_at_every_byte,
    Sample.rows_deleted_doubled_and_swapped,
    Sample.unacknowledged_append_cut_or_changed,
)
