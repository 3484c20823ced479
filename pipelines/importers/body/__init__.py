"""From a table's rows to records: each row's kind and day, then its values. Start at `to_log`."""
