"""`make test-aws`: the lifecycle cases against an AWS account. See docs/testing.md."""
