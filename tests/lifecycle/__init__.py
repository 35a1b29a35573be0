"""Every kind, from create to delete. See README.md."""
