"""End-to-end tests: real controller binaries, a real API server and the AWS emulator."""
