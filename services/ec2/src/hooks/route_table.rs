//! The targets of routes.

use tack_runtime::hooks::{Subject, Value, items, text};

/// EC2 returns an endpoint as a gateway, and an instance's interface beside the instance, but takes only one target.
pub fn one_target(routes: Value, _: Subject<'_>) -> Result<Value, String> {
    let route = |route: &Value| {
        let mut route = route.clone();
        if text(&route["gatewayID"]).starts_with("vpce-") {
            route["vpcEndpointID"] = route["gatewayID"].take();
        }
        // What EC2 returned keeps both, so that a spec may name either.
        if route["state"].is_null() && !route["networkInterfaceID"].is_null() {
            route["instanceID"] = Value::Null;
        }
        route
    };
    Ok(items(&routes).iter().map(route).collect())
}
