//! What an instance has through other resources: its IAM profile, its interfaces and its Spot request.

use tack_runtime::hooks::{Planned, Step, Subject, Value, View, items, json, only, text};

/// EC2 returns an ARN even for a profile that was given by name. Names are unique in an account, whatever the path.
pub fn profile_by_name(profile: Value, _: Subject<'_>) -> Result<Value, String> {
    let name = profile["arn"].as_str().and_then(|arn| arn.rsplit('/').next()).unwrap_or(text(&profile["name"]));
    Ok(json!({"name": name}))
}

pub fn change_profile(view: &View<'_>) -> Planned {
    let (profile, association) = (view.wanted("iamInstanceProfile"), &view.record()["profiles"][0]["associationID"]);
    let step = match (profile["name"].is_null(), association.is_null()) {
        (true, true) => return Ok(Vec::new()),
        (true, false) => Step::new("DisassociateIamInstanceProfile", json!({"associationID": association})).removal(),
        (false, true) => Step::new(
            "AssociateIamInstanceProfile",
            json!({"instanceID": view.id("instanceID"), "iamInstanceProfile": profile}),
        ),
        (false, false) => Step::new(
            "ReplaceIamInstanceProfileAssociation",
            json!({"associationID": association, "iamInstanceProfile": profile}),
        ),
    };
    Ok(vec![step])
}

/// EC2 takes security groups and the source check for a whole instance only while that has one interface.
pub fn on_primary_interface(view: &View<'_>) -> Planned {
    let (mut steps, interfaces) = (view.default_steps()?, items(&view.record()["networkInterfaces"]));
    let is_primary = |interface: &&Value| {
        let attachment = &interface["attachment"];
        attachment["deviceIndex"] == 0 && attachment["networkCardIndex"].as_i64().unwrap_or(0) == 0
    };
    if let Some(primary) = interfaces.iter().find(is_primary).filter(|_| interfaces.len() > 1) {
        for step in &mut steps {
            let mut input = only(&step.input, &["groups", "sourceDestCheck"]);
            input["networkInterfaceID"] = primary["networkInterfaceID"].clone();
            *step = Step::new("ModifyNetworkInterfaceAttribute", input);
        }
    }
    Ok(steps)
}

/// A persistent request answers the end of its instance with a new one, which no object would own.
pub fn cancel_spot_request(view: &View<'_>) -> Planned {
    let would_launch = |request: &&Value| {
        request["type"] == "persistent" && matches!(text(&request["state"]), "open" | "active" | "disabled")
    };
    let cancel = |request: &Value| {
        Step::new("CancelSpotInstanceRequests", json!({"spotInstanceRequestIDs": [request["spotInstanceRequestID"]]}))
    };
    Ok(items(&view.record()["spotRequests"]).iter().filter(would_launch).map(cancel).collect())
}
