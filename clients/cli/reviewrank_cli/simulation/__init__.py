"""Replays labelled data: our default beside the published methods, baselines and oracles."""
