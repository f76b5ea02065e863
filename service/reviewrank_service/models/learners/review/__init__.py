"""The default review model."""
