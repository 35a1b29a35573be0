"""What a controller costs to run, alone or beside a peer. docs/performance.md has the method."""
