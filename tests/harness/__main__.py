"""Installs the Kubernetes programs, and prints their folder."""

from .tools import tools_folder

print(tools_folder())
