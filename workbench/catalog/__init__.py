"""The practice's foods: a spreadsheet that people edit, and the versions that they approve."""
