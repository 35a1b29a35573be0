//! A prefix list that is longer than one call takes.

use tack_runtime::hooks::PlanError;

use crate::kinds::managed_prefix_list::*;

const MOST_ENTRIES: usize = 100;

impl Hooks for ManagedPrefixList {
    /// The route of `entries` adds the rest.
    fn first_entries(_: &Creation<'_>, mut input: CreateManagedPrefixList) -> Result<Input, PlanError> {
        if let Some(entries) = &mut input.entries {
            entries.truncate(MOST_ENTRIES);
        }
        Ok(input.into())
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::hooks::OrEmpty;
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn the_create_takes_the_first_hundred_entries() {
        let entries: Vec<_> = (0..150).map(|third| json!({"cidr": format!("10.0.{third}.0/24")})).collect();
        let spec = json!({"name": "offices", "addressFamily": "IPv4", "maxEntries": 150, "entries": entries});
        let calls = HookTest::<ManagedPrefixList>::new(crate::CONTROLLER, spec).create().unwrap();
        let Input::CreateManagedPrefixList(input) = &calls[0].input else { panic!("{calls:?}") };
        assert_eq!((input.entries.or_empty().len(), input.max_entries), (100, Some(150)));
    }
}
