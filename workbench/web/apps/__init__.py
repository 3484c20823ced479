"""A folder for each app, whose `screen` is the page. The loose modules serve several apps."""
