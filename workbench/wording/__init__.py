"""Everything that people read, in Korean and English: phrases, number formats and messages."""
