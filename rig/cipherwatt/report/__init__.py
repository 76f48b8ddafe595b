"""Publishing: a notebook's `Report`, the figure style, the scorecard, the paper and the site."""
