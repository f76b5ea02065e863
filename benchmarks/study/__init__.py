"""Benchmarks of a study: themes, differences between groups, and encoders."""
