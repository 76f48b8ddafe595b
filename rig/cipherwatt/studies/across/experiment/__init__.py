"""A user's own experiment: its results, its report's sentences and figures, and an example."""
