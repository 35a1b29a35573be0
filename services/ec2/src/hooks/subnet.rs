//! A subnet's IPv6 block.

use tack_runtime::hooks::{Planned, Step, View, json};

const ASSIGN: &str = "assignIPv6AddressOnCreation";

/// EC2 keeps a block while addresses are assigned from it. That setting's own route turns it on again afterwards.
pub fn change_ipv6_block(view: &View<'_>) -> Planned {
    let mut steps = view.default_steps()?;
    if steps.iter().any(|step| step.gap) && view.observed(ASSIGN) == true && view.wanted(ASSIGN) == true {
        let input = json!({"subnetID": view.id("subnetID"), ASSIGN: {"value": false}});
        steps.insert(0, Step::new("ModifySubnetAttribute", input).gap());
    }
    Ok(steps)
}
