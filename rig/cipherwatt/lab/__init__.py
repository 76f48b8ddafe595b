"""Making measurements: benches, targets, meters, emulators, builds and the recording loop."""
