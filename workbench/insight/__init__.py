"""What a coach asks of the data: who is progressing, and what if. It never writes."""
