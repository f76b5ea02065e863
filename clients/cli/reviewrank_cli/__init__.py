"""The reviewrank command."""
