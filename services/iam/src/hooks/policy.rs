//! The versions of a managed policy.

use tack_runtime::hooks::{Planned, Step, Value, View, items, json, text};

const MOST_VERSIONS: usize = 5;

/// Makes room for the new version first, since IAM keeps five.
pub fn new_version(view: &View<'_>) -> Planned {
    let surplus = (items(&view.record()["versions"]).len() + 1).saturating_sub(MOST_VERSIONS);
    Ok(deletions(view).take(surplus).chain(view.default_steps()?).collect())
}

/// IAM deletes only a policy that has no version but its default.
pub fn drop_old_versions(view: &View<'_>) -> Planned {
    Ok(deletions(view).collect())
}

/// A delete for each version but the default, the oldest first.
fn deletions<'v>(view: &'v View<'_>) -> impl Iterator<Item = Step> + 'v {
    let mut spare: Vec<&Value> =
        items(&view.record()["versions"]).iter().filter(|it| it["isDefaultVersion"] != true).collect();
    // IAM numbers versions upwards. As text, v10 would come before v2.
    spare.sort_by_key(|version| text(&version["versionID"]).trim_start_matches('v').parse::<u64>().ok());
    let input = |version: &Value| json!({"policyARN": view.id("arn"), "versionID": version["versionID"]});
    spare.into_iter().map(move |version| Step::new("DeletePolicyVersion", input(version)).removal())
}
