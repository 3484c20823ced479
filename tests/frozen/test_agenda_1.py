"""A review topic and the agenda's files, as they were first written. Never change those files."""

from pipelines.history.practice import read_practice
from pipelines.records.authority import Destination
from pipelines.records.units import KST
from tests.frozen.homes import desk_at
from tests.support.builders import d
from workbench.agenda import noon, outages
from workbench.queue.items import read_queue
from workbench.queue.notices import Notice


def test_the_agenda_goes_on_where_it_left_off(tmp_path):
    desk = desk_at("agenda-1", tmp_path)
    desk.go_to(d(23), hour=13)
    home = desk.home

    practice = read_practice(home)
    assert practice.review_topic == Destination(chat_id=-1001234567890, topic_id=2)
    assert practice.review_language == "en"
    # The extension, which is due too, had been dismissed.
    assert [item.notice for item in read_queue(home) if item.notice] == [Notice("silent", d(22), 2)]
    assert outages.undismissed(home).since.astimezone(KST).date() == d(22)
    assert noon.run_if_due(home)
