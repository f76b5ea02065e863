"""How documents stand to each other: shared passages, near-duplicates, threads and parties."""
