"""Proves that untouched `tack-generate init` output compiles. Run it with `make breadth`."""
