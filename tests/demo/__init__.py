"""`make demo` and `make dev`."""
