//! A service-linked role's name is IAM's choice, and only its path and name tell what it was made from.

use tack_runtime::hooks::{Identity, Reader, Reading, Value, json, text};

const PATH: &str = "/aws-service-role/";
/// The services that have an underscore in the name that they give their role.
const NAMED_WITH_UNDERSCORE: [&str; 3] =
    ["application-autoscaling.amazonaws.com", "autoscaling-plans.amazonaws.com", ".ssm.amazonaws.com"];

fn service_of(role: &Value) -> &str {
    text(&role["path"]).strip_prefix(PATH).unwrap_or_default().trim_end_matches('/')
}

fn suffix_of(role: &Value) -> &str {
    let suffix = text(&role["roleName"]).split_once('_').map(|(_, suffix)| suffix);
    let is_part_of_name = NAMED_WITH_UNDERSCORE.iter().any(|service| service_of(role).ends_with(service));
    suffix.filter(|_| !is_part_of_name).unwrap_or_default()
}

/// The role of the spec's service and suffix.
pub fn identify<'a>(reader: Reader<'a>, spec: &'a Value) -> Reading<'a, Vec<Identity>> {
    Box::pin(async move {
        let (service, suffix) = (text(&spec["awsServiceName"]), text(&spec["customSuffix"]));
        let roles = reader.list("ListRoles", json!({"pathPrefix": format!("{PATH}{service}/")}), "roles").await?;
        let found = roles.iter().filter(|role| service_of(role) == service && suffix_of(role) == suffix);
        Ok(found.map(|role| Identity::from([("roleName".into(), text(&role["roleName"]).into())])).collect())
    })
}

pub fn observe<'a>(_: Reader<'a>, role: &'a mut Value) -> Reading<'a, ()> {
    let (service, suffix) = (json!(service_of(role)), json!(suffix_of(role)));
    role["awsServiceName"] = service;
    if suffix != "" {
        role["customSuffix"] = suffix;
    }
    Box::pin(async { Ok(()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_underscore_starts_a_suffix_unless_the_service_put_it_there() {
        let cases = [
            ("autoscaling", "AutoScaling_blue_1", "blue_1"),
            ("ssm", "AmazonSSM", ""),
            ("accountdiscovery.ssm", "AmazonSSM_AccountDiscovery", ""),
            ("autoscaling-plans", "AutoScalingPlans_EC2AutoScaling", ""),
            ("ec2.application-autoscaling", "ApplicationAutoScaling_EC2SpotFleetRequest", ""),
        ];
        for (service, name, suffix) in cases {
            let role = json!({"path": format!("{PATH}{service}.amazonaws.com/"), "roleName": format!("AWSServiceRoleFor{name}")});
            assert_eq!(suffix_of(&role), suffix, "{name}");
        }
    }
}
