"""The part of the Customers page that takes files: logs to import, and rosters to register."""
