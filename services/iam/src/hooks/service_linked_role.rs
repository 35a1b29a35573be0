//! A service-linked role's name is IAM's choice, and only its path and name tell what it was made from.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader};

use crate::kinds::service_linked_role::*;

const PATH: &str = "/aws-service-role/";
/// The services that have an underscore in the name that they give their role.
const NAMED_WITH_UNDERSCORE: [&str; 3] =
    ["application-autoscaling.amazonaws.com", "autoscaling-plans.amazonaws.com", ".ssm.amazonaws.com"];

impl Hooks for ServiceLinkedRole {
    /// The role of the spec's service and suffix.
    async fn identify(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let (service, suffix) = (spec.aws_service_name.or_empty(), spec.custom_suffix.or_empty());
        let pages =
            reader.pages(ListRoles { path_prefix: Some(format!("{PATH}{service}/")), ..Default::default() }).await?;
        let roles = pages.iter().flat_map(|page| page.roles.or_empty());
        let found =
            roles.filter(|role| made_from(role.path.or_empty(), role.role_name.or_empty()) == (service, suffix));
        Ok(found.map(|role| Id { role_name: role.role_name.or_empty().clone() }).collect())
    }

    async fn observe(_: Reader<'_>, _: Id, role: Record) -> Result<Option<Provided>, CallFailure> {
        let (service, suffix) = made_from(role.path.or_empty(), role.role_name.or_empty());
        Ok(Some(Provided {
            aws_service_name: Some(service.into()),
            custom_suffix: (!suffix.is_empty()).then(|| suffix.into()),
        }))
    }
}

/// The service and the suffix of a role with this path and name.
fn made_from<'r>(path: &'r str, name: &'r str) -> (&'r str, &'r str) {
    let service = path.strip_prefix(PATH).unwrap_or_default().trim_end_matches('/');
    let has_own_underscore = NAMED_WITH_UNDERSCORE.iter().any(|ending| service.ends_with(ending));
    (service, name.split_once('_').filter(|_| !has_own_underscore).map_or("", |(_, suffix)| suffix))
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
            let (path, name) = (format!("{PATH}{service}.amazonaws.com/"), format!("AWSServiceRoleFor{name}"));
            assert_eq!(made_from(&path, &name).1, suffix, "{name}");
        }
    }
}
