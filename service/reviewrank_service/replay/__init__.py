"""How well a method does where the truth is known: the papers' measures, baselines and oracles."""
