"""Actions and conditions as AWS shows them. The defaults are those in AWS's model."""

from emulator.calls import AwsError, Json

_REDIRECT = {"Protocol": "#{protocol}", "Host": "#{host}", "Port": "#{port}", "Path": "/#{path}", "Query": "#{query}"}
_SESSION = {
    "Scope": "openid",
    "SessionCookieName": "AWSELBAuthSessionCookie",
    "SessionTimeout": 604800,
    "OnUnauthenticatedRequest": "authenticate",
}
_DEFAULTS = {"RedirectConfig": _REDIRECT, "AuthenticateOidcConfig": _SESSION, "AuthenticateCognitoConfig": _SESSION}
_TYPED = {"host-header": "HostHeaderConfig", "path-pattern": "PathPatternConfig"}


def actions(given: list[Json], has_secret: bool = False) -> list[Json]:
    """`has_secret` says that the actions before these had an OIDC client secret."""
    shown = []
    for action in given:
        action = action | {name: usual | action[name] for name, usual in _DEFAULTS.items() if name in action}
        if oidc := action.get("AuthenticateOidcConfig"):
            is_given, is_kept = bool(oidc.pop("ClientSecret", None)), oidc.pop("UseExistingClientSecret", False)
            if is_given == is_kept or (is_kept and not has_secret):
                raise AwsError("InvalidLoadBalancerAction", "Give a client secret, or use one that exists")
        shown.append(action | _forward(action) if action["Type"] == "forward" else action)
    return shown


def _forward(action: Json) -> Json:
    """A single group shows both ways, as in the reply quoted in issue 4716 of moto."""
    arn = action.get("TargetGroupArn")
    config = action.get("ForwardConfig", {"TargetGroups": [{"TargetGroupArn": arn}]})
    arns = [group.get("TargetGroupArn") for group in config.get("TargetGroups", [])]
    if arn and arns != [arn]:
        raise AwsError("InvalidLoadBalancerAction", "TargetGroupArn and ForwardConfig must name the same group")
    return {"ForwardConfig": config} | ({"TargetGroupArn": arns[0]} if len(arns) == 1 else {})


def conditions(given: list[Json]) -> list[Json]:
    """Hosts and paths show both ways, and only one way is taken: issue 439 of aws/aws-sdk."""
    shown = []
    for condition in given:
        if name := _TYPED.get(condition.get("Field", "")):
            values = condition.get("Values") or condition[name].get("Values", [])
            condition = condition | {"Values": values, name: condition.get(name, {}) | {"Values": values}}
        shown.append(condition)
    return shown
