//! An instance's IAM profile, which is named in two ways and changed through an association.

use tack_runtime::hooks::{Planned, Step, Subject, Value, View, json, text};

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
