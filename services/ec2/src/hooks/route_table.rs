//! The targets of routes.

use tack_runtime::hooks::{Planned, Subject, Value, View, items, text};

/// EC2 returns an endpoint as a gateway, and an instance's interface beside the instance, but takes only one target.
pub fn one_target(routes: Value, _: Subject<'_>) -> Result<Value, String> {
    let route = |route: &Value| {
        let mut route = route.clone();
        if text(&route["gatewayID"]).starts_with("vpce-") {
            route["vpcEndpointID"] = route["gatewayID"].take();
        }
        if text(&route["gatewayID"]).starts_with("nat-") {
            route["natGatewayID"] = route["gatewayID"].take();
        }
        // What EC2 returned keeps both, so that a spec may name either.
        if route["state"].is_null() && !route["networkInterfaceID"].is_null() {
            route["instanceID"] = Value::Null;
        }
        route
    };
    Ok(items(&routes).iter().map(route).collect())
}

/// The route of one of the VPC's own blocks can be neither created nor deleted. Only its target changes.
pub fn redirect_local_routes(view: &View<'_>) -> Planned {
    let local: Vec<_> =
        items(&view.record()["routes"]).iter().filter(|it| it["origin"] == "CreateRouteTable").collect();
    let is_local = |input: &Value| {
        let blocks = ["destinationCIDRBlock", "destinationIPv6CIDRBlock"];
        blocks.iter().any(|block| !input[block].is_null() && local.iter().any(|route| route[block] == input[block]))
    };
    let mut steps = view.default_steps()?;
    for step in steps.iter_mut().filter(|step| is_local(&step.input)) {
        step.operation = "ReplaceRoute".into();
        if step.removal {
            step.input["localTarget"] = true.into();
        }
    }
    Ok(steps)
}
