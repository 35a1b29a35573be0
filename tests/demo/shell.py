"""The file that `make dev` gives the user to source."""

import shlex
from pathlib import Path

from harness import REGION, binary, tool
from harness.controller import environment

# Some releases of `aws` ignore AWS_ENDPOINT_URL for SQS, and would call real AWS. All of them heed the option.
_AWS_WRAPPER = """\
#!/bin/sh
set -f
IFS=:
others=
for folder in $PATH; do
    [ "$folder" = {commands} ] || others=${{others:+$others:}}$folder
done
PATH=${{others:-/nonexistent}}
exec aws --endpoint-url {url} "$@"
"""

# The wrapper goes when the stack stops. This then fails, where a search of PATH would find the user's own `aws`.
_AWS_FUNCTION = """\
unalias aws 2>/dev/null || true
aws() {{
    [ -x {wrapper} ] || {{ echo 'aws: the local stack has stopped. Open a new shell.' >&2; return 1; }}
    {wrapper} "$@"
}}
"""


def write_settings(folder: Path, kubeconfig: Path, aws_url: str) -> Path:
    """Writes into `folder` what points a shell at the local stack, and returns the file to source."""
    commands = folder / "bin"  # only these few: the tools' folder has programs that would shadow the user's
    commands.mkdir()
    for name in ("kubectl", "helm"):
        (commands / name).symlink_to(tool(name))
    wrapper = commands / "aws"
    wrapper.write_text(_AWS_WRAPPER.format(commands=shlex.quote(str(commands)), url=shlex.quote(aws_url)))
    wrapper.chmod(0o755)

    variables = environment(kubeconfig, aws_url) | {"AWS_DEFAULT_REGION": REGION}
    del variables["HOME"]
    folders = f"{commands}:{binary('tack-generate').parent}"
    lines = [
        "unset AWS_PROFILE AWS_DEFAULT_PROFILE AWS_SESSION_TOKEN AWS_SECURITY_TOKEN\n",
        f'export PATH={shlex.quote(folders)}:"$PATH"\n',
        *(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items()),
        _AWS_FUNCTION.format(wrapper=shlex.quote(str(wrapper))),
    ]
    settings = folder / "env"
    settings.write_text("".join(lines))
    return settings
