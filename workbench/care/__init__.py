"""Care of the data: verifying it, backing it up, getting it back, handing it out and erasing it."""
