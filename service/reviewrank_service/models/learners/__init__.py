"""From labelled examples to scorers."""
