"""How far the repeats of every study scatter."""
