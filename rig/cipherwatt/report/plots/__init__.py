"""One style, and the shared figure shapes."""
