"""What runs until it is stopped: the site, the demo, and a coach's own notebook."""
