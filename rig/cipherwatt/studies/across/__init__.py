"""What goes across the studies, and finds each by its registration."""
