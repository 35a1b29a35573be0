"""Target groups and their targets. What is stated here is from the descriptions in AWS's model."""

from typing import Any

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.elbv2.store import ask, backend
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateTargetGroup")
def _create(request: Request) -> Json:
    """A repeat succeeds, as in issue 1842 of terraform-provider-aws. That it leaves the tags alone is our guess."""
    store = backend(request)
    settings = [request.get(name) for name in ("Protocol", "Port", "VpcId")] + [request.get("TargetType", "instance")]
    for group in store.target_groups.values():
        if group.name == request["Name"] and [group.protocol, group.port, group.vpc_id, group.target_type] == settings:
            return ask(request, "DescribeTargetGroups", Names=[group.name])
    group = store.target_groups[moto(request)["TargetGroups"][0]["TargetGroupArn"]]
    group.health_check_enabled = request.get("HealthCheckEnabled", group.target_type != "lambda")
    # moto lists an attribute of load balancers here.
    del group.attributes["waf.fail_open.enabled"]
    group.attributes = {key: str(value) for key, value in group.attributes.items()}
    return ask(request, "DescribeTargetGroups", Names=[group.name])


@operations.on("DescribeTargetGroups")
def _describe(request: Request) -> Json:
    """moto never takes a load balancer off a group's list."""
    store = backend(request)
    for group in store.target_groups.values():
        group.load_balancer_arns = [arn for arn, it in store.load_balancers.items() if group.arn in _used(store, it)]
    return moto(request)


@operations.on("ModifyTargetGroup")
def _modify(request: Request) -> Json:
    group = _group(request)
    is_tcp = request.get("HealthCheckProtocol", group.health_check_protocol) == "TCP"
    if is_tcp and (request.get("HealthCheckPath") or request.get("Matcher")):
        raise AwsError("InvalidConfigurationRequest", "A TCP health check has neither a path nor a matcher")
    moto(request)
    group.health_check_path = None if is_tcp else group.health_check_path or "/"
    group.matcher = None if is_tcp else request.get("Matcher", getattr(group, "matcher", None) or {"HttpCode": "200"})
    return ask(request, "DescribeTargetGroups", Names=[group.name])


# moto knows a target by its ID alone, and lets none drain. Each is kept here with the time at which it goes.


@operations.on("RegisterTargets")
def _register(request: Request) -> Json:
    group = _group(request)
    for target in request["Targets"]:
        group.targets[_key(group, target)] = ({"Port": group.port} if group.port else {}) | target, None
    return {}


@operations.on("DeregisterTargets")
def _deregister(request: Request) -> Json:
    group = _group(request)
    ends = clock.now(request.account) + int(group.attributes["deregistration_delay.timeout_seconds"])
    for key in {_key(group, target) for target in request["Targets"]} & set(group.targets):
        group.targets[key] = group.targets[key][0], ends
    return {}


@operations.on("DescribeTargetHealth")
def _health(request: Request) -> Json:
    draining = {"State": "draining", "Reason": "Target.DeregistrationInProgress"}
    left = [it for it in _group(request).targets.values() if it[1] is None or it[1] > clock.now(request.account)]
    described = [
        {"Target": target, "TargetHealth": draining if ends else {"State": "healthy"}} for target, ends in left
    ]
    return {"TargetHealthDescriptions": described}


def _key(group: Any, target: Json) -> tuple[str, int | None]:
    return target["Id"], target.get("Port", group.port)


def _group(request: Request) -> Any:
    return backend(request).describe_target_groups(None, [request["TargetGroupArn"]], None)[0]


def _used(store: Any, balancer: Any) -> list[str]:
    actions = [action for it in balancer.listeners.values() for rule in it.rules.values() for action in rule.actions]
    return [arn for action in actions for arn in store._get_target_group_arns_from(action.data)]
