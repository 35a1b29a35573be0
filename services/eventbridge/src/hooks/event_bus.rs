//! The buses that a delete leaves.

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::event_bus::*;

impl Hooks for EventBus {
    /// The default bus is the account's. Any other stays while a rule is on it, whoever made that.
    fn spare_what_is_in_use(bus: &Resource<'_>, calls: Vec<Call>) -> Planned {
        match &bus.record.rules.or_empty()[..] {
            _ if bus.id.name == "default" => Ok(Vec::new()),
            [] => Ok(calls),
            [first, rest @ ..] => {
                let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
                Err(PlanError::Wait(format!("deletion is blocked by rule {}{more}", first.name.or_empty())))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn only_an_empty_bus_that_is_not_the_default_is_deleted() {
        let delete = |name: &str, rules: &[&str]| {
            let rules: Vec<_> = rules.iter().map(|name| json!({"name": name})).collect();
            let bus = HookTest::<EventBus>::new(crate::CONTROLLER, json!({"name": name}));
            bus.delete(json!({"name": name, "rules": rules})).map(|calls| calls.len())
        };
        assert_eq!((delete("shop", &[]), delete("default", &["audit"])), (Ok(1), Ok(0)));
        let blocked = PlanError::Wait("deletion is blocked by rule audit and 1 more".into());
        assert_eq!(delete("shop", &["audit", "orders"]), Err(blocked));
    }
}
