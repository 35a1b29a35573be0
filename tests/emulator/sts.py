"""STS is moto's. The emulator only remembers which account each issued key belongs to."""

from moto.sts.models import sts_backends

from emulator import accounts
from emulator.calls import AwsError, Json
from emulator.iam.backend import backend_of
from emulator.moto_bridge import forget, moto
from emulator.service import Request


def handle(request: Request) -> Json:
    # moto's STS keeps its keys in IAM, which has to be the emulator's from the first call on.
    backend_of(request.account)
    if not request.operation.startswith("AssumeRole"):
        return moto(request)
    parts = request["RoleArn"].split(":")
    if len(parts) != 6 or parts[2] != "iam" or not parts[4].isdigit() or not parts[5].startswith("role/"):
        raise AwsError("ValidationError", f"{request['RoleArn']} is invalid")
    result = moto(request)
    accounts.issue(result["Credentials"]["AccessKeyId"], parts[4])
    return result


def reset(account: str | None) -> None:
    forget(sts_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return []
