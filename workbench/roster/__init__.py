"""Who the customers are: registration, and every later change to their authority.

A `form`, typed or read from a `spreadsheet`, is checked and becomes `terms`, which `enrolment`
records. `standing`, `chat` and `withdrawal` each change one thing, with no form.
"""
