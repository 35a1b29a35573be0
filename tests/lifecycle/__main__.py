"""Prints the services that the lifecycle cases of the named services may need: those, and all that they refer to."""

import sys

from harness import services
from lifecycle.cases import descriptions

needed = sys.argv[1:]
for service in needed:
    if service not in services():
        sys.exit(f"there is no service {service}; there are {', '.join(services())}")
    references = (reference for kind in descriptions(service).values() for reference in kind.get("references", []))
    referred_to = {reference["target"]["group"].partition(".")[0] for reference in references}
    needed.extend(sorted(referred_to.intersection(services()).difference(needed)))
print(*needed)
