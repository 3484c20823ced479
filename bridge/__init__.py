"""Telegram in, Telegram out. The only holder of the bot token; it keeps no files of its own.

In: `reception` polls, `updates` decodes, and `routes` has the workbench answer. Out: the `courier`
carries approved revisions and the `postman` all other messages, both at the `pace` that Telegram
allows. `service` runs them side by side with the `chores`.
"""
