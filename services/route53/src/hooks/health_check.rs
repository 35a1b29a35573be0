//! Finding a health check, and taking settings away from it.

use std::net::IpAddr;

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader, Refusal, Side};

use super::tags;
use crate::kinds::health_check::*;

impl Hooks for HealthCheck {
    /// Tags only follow the create, so until then the caller reference tells.
    async fn identify(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let pages = reader.pages(ListHealthChecks::default()).await?;
        let mut alike = Vec::new();
        for check in pages.iter().flat_map(|page| page.health_checks.or_empty()) {
            if reader.token() == Some(check.caller_reference.or_empty()) {
                return Ok(vec![Id { id: check.id.or_empty().clone() }]);
            }
            if check.health_check_config.or_empty().r#type == spec.health_check_config.or_empty().r#type {
                alike.extend(check.id.clone());
            }
        }
        Ok(tags::owned(reader, "healthcheck", &alike).await?.into_iter().map(|id| Id { id }).collect())
    }

    fn shorten_address(address: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(address.parse::<IpAddr>().map_or(address, |parsed| parsed.to_string()))
    }

    /// What the call leaves out stays, so a removed setting has to be named.
    fn reset_removed(check: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for Call { input: Input::UpdateHealthCheck(input), .. } in &mut calls {
            input.child_health_checks.take_if(|it| it.is_empty());
            input.regions.take_if(|it| it.is_empty());
            let resettable = [
                ("ChildHealthChecks", Field::HealthCheckConfigChildHealthChecks, input.child_health_checks.is_none()),
                (
                    "FullyQualifiedDomainName",
                    Field::HealthCheckConfigFullyQualifiedDomainName,
                    input.fully_qualified_domain_name.is_none(),
                ),
                ("Regions", Field::HealthCheckConfigRegions, input.regions.is_none()),
                ("ResourcePath", Field::HealthCheckConfigResourcePath, input.resource_path.is_none()),
            ];
            let removed = resettable.into_iter().filter(|(_, field, is_unsent)| *is_unsent && check.differs(*field));
            input.reset_elements = Some(removed.map(|(name, ..)| name.into()).collect());
            input.reset_elements.take_if(|it| it.is_empty());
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
    fn only_an_emptied_setting_is_reset() {
        let spec = json!({"healthCheckConfig": {"type": "HTTP", "regions": [], "port": 81}});
        let held = json!({"type": "HTTP", "regions": ["a", "b", "c"], "resourcePath": "/up", "port": 80});
        let record = json!({"id": "h", "healthCheckVersion": 4, "healthCheckConfig": held});
        let calls = HookTest::<HealthCheck>::new(crate::CONTROLLER, spec).update(record).unwrap();
        let expected = UpdateHealthCheck {
            health_check_id: Some("h".into()),
            health_check_version: Some(4),
            port: Some(81),
            reset_elements: Some(vec!["Regions".into()]),
            ..Default::default()
        };
        assert_eq!(calls[0].input, expected.into());
    }
}
