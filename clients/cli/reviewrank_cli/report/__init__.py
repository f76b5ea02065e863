"""Self-contained HTML pages. Python chooses the figures, and the templates hold the words."""
