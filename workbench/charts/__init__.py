"""Altair charts, and their images. Screens, reports, messages and the API show the same ones."""
