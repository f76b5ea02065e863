"""The parts of the default coding model."""
