"""A batch of customers as one frame, with a row for each customer and calendar day.

`fold` makes the frame from their diaries, and `targets` and `loads` add what applied on each day.
In every frame of a batch, `customer` is the customer's place in that batch.
"""
