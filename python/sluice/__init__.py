"""Fast visualization filters."""
