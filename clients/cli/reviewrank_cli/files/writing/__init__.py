"""Results, written in each format, whole or not at all."""
