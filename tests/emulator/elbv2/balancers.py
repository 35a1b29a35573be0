"""Load balancers. What is stated here is from the descriptions in AWS's model."""

from dataclasses import replace
from typing import Any

from moto.elbv2.exceptions import LoadBalancerNotFoundError

from emulator import schedule
from emulator.calls import AwsError, Json
from emulator.elbv2.store import ask, backend
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_APPLICATION_ATTRIBUTES = {
    "idle_timeout.timeout_seconds": "60",
    "load_balancing.cross_zone.enabled": "true",
    "routing.http.desync_mitigation_mode": "defensive",
    "routing.http2.enabled": "true",
}


@operations.on("CreateLoadBalancer")
def _create(request: Request) -> Json:
    """A repeat succeeds. That it leaves the tags alone is our guess."""
    values, store = {"Scheme": "internet-facing", "Type": "application"} | request.input, backend(request)
    mappings = _mappings(request)
    for balancer in store.load_balancers.values():
        if balancer.name == request["Name"]:
            if (balancer.scheme, balancer.type, balancer.mappings) != (values["Scheme"], values["Type"], mappings):
                raise AwsError("DuplicateLoadBalancerName", "A load balancer of that name has other settings")
            return ask(request, "DescribeLoadBalancers", Names=[balancer.name])
    _subnets(request, mappings, values["Type"])
    for group in request.get("SecurityGroups", []):
        store.ec2_backend.get_security_group_from_id(group)
    balancer = store.load_balancers[moto(replace(request, input=values))["LoadBalancers"][0]["LoadBalancerArn"]]
    balancer.mappings = mappings
    balancer.enable_prefix_for_ipv6_source_nat = request.get("EnablePrefixForIpv6SourceNat", "off")
    balancer.attrs["access_logs.s3.enabled"] = "false"
    if balancer.type == "application":
        balancer.attrs |= _APPLICATION_ATTRIBUTES
        balancer.security_groups = balancer.security_groups or [store.ec2_backend.default_group(balancer.vpc_id)]
    # moto would make it active on the first read.
    schedule.later(request.account, balancer.activate)
    balancer.activate = lambda: None
    return ask(request, "DescribeLoadBalancers", Names=[balancer.name])


@operations.on("DescribeLoadBalancers")
def _describe(request: Request) -> Json:
    reply = moto(request)
    for shown in reply["LoadBalancers"]:
        mappings = backend(request).load_balancers[shown["LoadBalancerArn"]].mappings
        for zone in shown["AvailabilityZones"]:
            zone["LoadBalancerAddresses"] = [address] if (address := mappings[zone["SubnetId"]]) else []
    return reply


@operations.on("SetSubnets")
def _set_subnets(request: Request) -> Json:
    """moto would ask two zones of every type, and forget the other members."""
    balancer, mappings = _balancer(request), _mappings(request)
    balancer.subnets, balancer.mappings = _subnets(request, mappings, balancer.type), mappings
    balancer.ip_address_type = request.get("IpAddressType", balancer.ip_address_type)
    balancer.enable_prefix_for_ipv6_source_nat = request.get("EnablePrefixForIpv6SourceNat", "off")
    return {}


@operations.on("DeleteLoadBalancer")
def _delete(request: Request) -> Json:
    balancer = backend(request).load_balancers.get(request["LoadBalancerArn"])
    if balancer and balancer.attrs["deletion_protection.enabled"] == "true":
        raise AwsError("OperationNotPermitted", f"{balancer.arn} cannot be deleted: deletion protection is enabled")
    return moto(request)


def _balancer(request: Request) -> Any:
    if (balancer := backend(request).load_balancers.get(request["LoadBalancerArn"])) is None:
        raise LoadBalancerNotFoundError
    return balancer


def _mappings(request: Request) -> dict[str, Json]:
    """The addresses that are asked for in each subnet."""
    if bool(request.get("Subnets")) == bool(request.get("SubnetMappings")):
        raise AwsError("ValidationError", "Specify either subnets or subnet mappings")
    given = request.get("SubnetMappings") or [{"SubnetId": subnet} for subnet in request["Subnets"]]
    return {each["SubnetId"]: {name: value for name, value in each.items() if name != "SubnetId"} for each in given}


def _subnets(request: Request, mappings: dict[str, Json], sort: str) -> list[Any]:
    subnets = [backend(request).ec2_backend.get_subnet(subnet) for subnet in mappings]
    if len({subnet.availability_zone for subnet in subnets}) < len(subnets):
        raise AwsError("InvalidConfigurationRequest", "A load balancer takes one subnet in each Availability Zone")
    if sort == "application" and len(subnets) < 2:
        raise AwsError("ValidationError", "Subnets in at least two Availability Zones must be specified")
    return subnets
