"""Listeners and their rules. What is stated here is from the descriptions in AWS's model."""

from dataclasses import replace
from typing import Any

from moto.elbv2.models import FakeAction

from emulator.calls import AwsError, Json
from emulator.elbv2 import spelling
from emulator.elbv2.store import ask, backend
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_TLS_SETTINGS = ("SslPolicy", "Certificates", "AlpnPolicy", "MutualAuthentication")


@operations.on("CreateListener")
def _create(request: Request) -> Json:
    """A repeat succeeds. That it leaves the tags alone is our guess. A certificate need not exist."""
    store, tls = backend(request), _tls(request.get("Protocol"), {}, request.input)
    actions = [FakeAction(action).data for action in spelling.actions(request["DefaultActions"])]
    for listener in store.describe_listeners(request["LoadBalancerArn"], []):
        if listener.port == request.get("Port"):
            if (listener.protocol, [it.data for it in listener.default_actions]) != (request.get("Protocol"), actions):
                raise AwsError("DuplicateListener", "A listener already exists on this port for this load balancer")
            return ask(request, "DescribeListeners", ListenerArns=[listener.arn])
    created = moto(replace(request, input=request.input | {"DefaultActions": actions, "Certificates": []}))
    [listener] = store.describe_listeners(None, [created["Listeners"][0]["ListenerArn"]])
    return _with_tls(request, listener, tls)


@operations.on("ModifyListener")
def _modify(request: Request) -> Json:
    """moto would refuse TLS and UDP, forget ALPN and mutual authentication, and check neither port nor actions."""
    store = backend(request)
    [listener] = store.describe_listeners(None, [request["ListenerArn"]])
    balancer = store.load_balancers[listener.load_balancer_arn]
    port, protocol = request.get("Port", listener.port), request.get("Protocol", listener.protocol)
    store._validate_port_and_protocol(balancer.type, port, protocol)
    if any(other.port == port for other in balancer.listeners.values() if other is not listener):
        raise AwsError("DuplicateListener", "A listener already exists on this port for this load balancer")
    tls = _tls(protocol, listener.tls, request.input)
    actions = spelling.actions(request.get("DefaultActions", []), _has_secret(listener.default_actions))
    kept = [FakeAction(action) for action in actions] or listener.default_actions
    store._validate_actions(kept)
    listener.port, listener.protocol = port, protocol
    listener.default_actions = listener.rules[0].actions = kept
    return _with_tls(request, listener, tls)


@operations.on("CreateRule", "ModifyRule")
def _write_rule(request: Request) -> Json:
    store = backend(request)
    before = store.describe_rules(None, [request["RuleArn"]])[0].actions if "RuleArn" in request.input else []
    actions = spelling.actions(request.get("Actions", []), _has_secret(before))
    arn = moto(replace(request, input=request.input | {"Actions": actions}))["Rules"][0]["RuleArn"]
    [rule] = store.describe_rules(None, [arn])
    rule.conditions = spelling.conditions(rule.conditions)
    return ask(request, "DescribeRules", RuleArns=[arn])


def _has_secret(actions: list[Any]) -> bool:
    return any("AuthenticateOidcConfig" in action.data for action in actions)


def _tls(protocol: str | None, before: Json, values: Json) -> Json:
    """The settings that a listener has after a call."""
    given = {name: values[name] for name in _TLS_SETTINGS if values.get(name)}
    if protocol not in ("HTTPS", "TLS"):
        if given:
            raise AwsError("ValidationError", f"{', '.join(given)} cannot be specified for {protocol} listeners")
        return {}
    usual: Json = {"SslPolicy": "ELBSecurityPolicy-2016-08"}
    settings = usual | ({"MutualAuthentication": {"Mode": "off"}} if protocol == "HTTPS" else {}) | before | given
    if len(settings.get("Certificates", [])) != 1:
        raise AwsError("ValidationError", f"Exactly one certificate must be specified for {protocol} listeners")
    return settings


def _with_tls(request: Request, listener: Any, tls: Json) -> Json:
    listener.tls, listener.ssl_policy, listener.alpn_policy = tls, tls.get("SslPolicy"), tls.get("AlpnPolicy")
    listener.certificates = [each["CertificateArn"] for each in tls.get("Certificates", [])]
    listener.mutual_authentication = tls.get("MutualAuthentication")
    return ask(request, "DescribeListeners", ListenerArns=[listener.arn])
