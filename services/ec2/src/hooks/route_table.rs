//! The targets of routes.

use tack_runtime::hooks::{OrEmpty, Refusal, Side, convert};

use crate::kinds::route_table::*;
use crate::shapes::CreateRouteRequest as Route;

impl Hooks for RouteTable {
    /// EC2 returns an endpoint as a gateway, and an instance's interface beside the instance, but takes only one
    /// target.
    fn one_target(mut routes: Vec<Route>, side: Side, _: &Subject<'_>) -> Result<Vec<Route>, Refusal> {
        for route in &mut routes {
            if route.gateway_id.or_empty().starts_with("vpce-") {
                route.vpc_endpoint_id = route.gateway_id.take();
            }
            if route.gateway_id.or_empty().starts_with("nat-") {
                route.nat_gateway_id = route.gateway_id.take();
            }
            // What EC2 returned keeps both, so that a spec may name either.
            if side == Side::Spec && route.network_interface_id.is_some() {
                route.instance_id = None;
            }
        }
        Ok(routes)
    }

    /// The route of one of the VPC's own blocks can be neither created nor deleted. Only its target changes.
    fn redirect_local_routes(table: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let local = table.record.routes.or_empty().iter().filter(|route| route.origin.or_empty() == "CreateRouteTable");
        let blocks: Vec<_> = local
            .flat_map(|route| [&route.destination_cidr_block, &route.destination_ipv6_cidr_block])
            .flatten()
            .collect();
        for call in &mut calls {
            let replace: ReplaceRoute = match &call.input {
                Input::CreateRoute(input) => convert(input)?,
                Input::DeleteRoute(input) => ReplaceRoute { local_target: Some(true), ..convert(input)? },
                Input::ReplaceRoute(_) => continue,
            };
            let mut destinations = replace.destination_cidr_block.iter().chain(&replace.destination_ipv6_cidr_block);
            if destinations.any(|block| blocks.contains(&block)) {
                call.input = replace.into();
            }
        }
        Ok(calls)
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn a_nat_gateway_may_be_named_as_a_gateway() {
        let spec = json!({"routes": [{"destinationCIDRBlock": "0.0.0.0/0", "gatewayID": "nat-1"}]});
        let held = json!({"destinationCIDRBlock": "0.0.0.0/0", "natGatewayID": "nat-1", "origin": "CreateRoute"});
        let table = HookTest::<RouteTable>::new(crate::CONTROLLER, spec);
        assert_eq!(table.update(json!({"routeTableID": "rtb-1", "routes": [held]})), Ok(Vec::new()));
    }
}
