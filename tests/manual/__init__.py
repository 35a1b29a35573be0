"""Tests that keep the README and the pages under docs/ true."""
