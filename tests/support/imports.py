"""Imports into a home, what they leave there, and a little of the predecessor's data.

`import_files` builds and reads the files themselves, with no home.
"""

import json

from pipelines.days.fold import days_of
from pipelines.importers.options import ReadOptions
from tests.support.builders import OPERATOR, d
from tests.support.import_files import read_all
from workbench.diary.importing.column_memory import with_remembered_columns
from workbench.diary.importing.recording import import_logs


def bring(desk, content, key="c001", *, dry_run=False, **options):
    """Imports the content, as `import` would a file."""
    remembered = with_remembered_columns(desk.home, ReadOptions()).remembered
    logs = read_all(content, today=desk.home.today(), remembered=remembered, **options)
    return import_logs(desk.home, logs, key, OPERATOR, dry_run=dry_run)


def days(desk, *names, key="c001"):
    """Those columns of each recorded day."""
    return days_of([desk.case(key).customer.diary]).filter("is_recorded").select(names).rows()


def counts(imported):
    """For each customer, how many days were new, different and already there."""
    return [(each.new, each.different, each.already_there) for each in imported]


def ledger_line(identity, day, kind="nutrition_checkin", **more):
    """A line of the predecessor's ledger."""
    moment = f"{day}T08:05:00+09:00"
    head = {
        "event_id": identity,
        "event_type": kind,
        "occurred_at_kst": moment,
        "status": "accepted",
    }
    return json.dumps(head | more) + "\n"


CHECKIN = ledger_line(
    "a", d(2), check_in={"body_weight_kg": 78.4, "calories_kcal": 1930, "fat_g": 57}
)


CORRECTION = ledger_line(
    "b", d(2), supersedes="a", check_in={"body_weight_kg": 78.1, "calories_kcal": 1900}
)


HOLD = ledger_line("c", d(3), "safety_audit", safety={"signals": ["pain"]})


# The predecessor's file of customers.
REGISTRY = {
    "customers": [
        {
            "customer_key": "demo_017",
            "display_name": "=고객 017",
            "enabled": False,
            "telegram": {"user_id": "1017", "chat_id": "-1001234567890", "topic_id": "7"},
            "trainer": {"user_id": "2001", "chat_id": "2001", "topic_id": "0"},
            "ai_processing_consent": {
                "granted": True,
                "recorded_on": "2026-02-27",
                "notice_version": "ai-2",
            },
            "schedule": {"daily_time": "08:00:00"},
            "plan": {
                "starts_on": "2026-03-02",
                "weeks": [
                    {
                        "week": week,
                        "calories_kcal": 2000 if week < 5 else 1900,
                        "protein_g": 120,
                        "fat_g": 55,
                    }
                    for week in range(1, 13)
                ],
            },
        }
    ]
}
