"""The demo, and its synthetic samples. Every person, company and label in them is invented."""
