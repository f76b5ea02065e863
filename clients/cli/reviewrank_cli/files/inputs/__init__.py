"""What files say that both jobs read: examples, posteriors, opinions, costs and results."""
