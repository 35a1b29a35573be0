"""`make survey`: how many of the kinds that `init` writes live a whole life on moto."""
