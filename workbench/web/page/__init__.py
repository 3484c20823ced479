"""What every page is built from: a screen and its commands, forms, and templates."""
