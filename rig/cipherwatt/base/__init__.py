"""What everything shares: errors, units, paths, labels, text, cores, platforms and radios."""
