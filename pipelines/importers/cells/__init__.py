"""What one header, date or amount says, however a person or an app has written it."""
