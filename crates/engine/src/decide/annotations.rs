//! Annotations that look like Tack's and are not.

use tack_api::names::GROUP;
use tack_api::names::annotation::{DELETION_POLICY, DELETION_PROTECTION, ON_OBJECTS, PAUSED, READ_ONLY};

use crate::values::text::shortened;

/// Whoever misspells one of these believes that the resource is safe.
const GUARDS: [&str; 4] = [DELETION_POLICY, DELETION_PROTECTION, PAUSED, READ_ONLY];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unknown {
    pub message: String,
    pub stops_writes: bool,
}

/// Says what is wrong with an annotation's name, if it seems to be meant for Tack.
pub(crate) fn judge(annotation: &str) -> Option<Unknown> {
    let (prefix, name) = annotation.split_once('/').filter(|_| !ON_OBJECTS.contains(&annotation))?;
    let is_ours = prefix == GROUP;
    // A namespace's deletion policy has the service in front, and that spelling gets copied to objects.
    if !is_ours && !prefix.ends_with(&format!(".{GROUP}")) && strsim::damerau_levenshtein(prefix, GROUP) > 2 {
        return None;
    }
    let distance = |known: &str| strsim::damerau_levenshtein(&letters(name), &letters(&known[GROUP.len()..]));
    let nearest = ON_OBJECTS.into_iter().min_by_key(|known| distance(known))?;
    let stops_writes = GUARDS.contains(&nearest) && distance(nearest) <= ((nearest.len() - GROUP.len()) / 4).max(2);
    let effect = if stops_writes { ", and nothing is written to AWS until it is corrected or removed" } else { "" };
    let message = format!("annotation {} is not known{effect}; the nearest is {nearest}", shortened(annotation, 128));
    (is_ours || stops_writes).then_some(Unknown { message, stops_writes })
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_near_a_guard_stops_writes_and_any_other_gives_advice() {
        let cases = [
            ("services.k8s.aws/deletion-polcy", Some(("deletion-policy", true))),
            ("services.k8s.aws/deletionPolicy", Some(("deletion-policy", true))),
            ("services.k8s.aws/delete-policy", Some(("deletion-policy", true))),
            ("services.k8s.aws/delete_protection", Some(("deletion-protection", true))),
            ("services.k8s.aws/pause", Some(("paused", true))),
            ("services.k8s.aws/readonly", Some(("read-only", true))),
            ("iam.services.k8s.aws/deletion-policy", Some(("deletion-policy", true))),
            ("service.k8s.aws/deletion-policy", Some(("deletion-policy", true))),
            ("services.k8s.aws/adoption-polcy", Some(("adoption-policy", false))),
            ("services.k8s.aws/ignore-feild-drift", Some(("ignore-field-drift", false))),
            ("services.k8s.aws/default-region", Some(("region", false))),
            ("services.k8s.aws/deletion-policy", None),
            ("eks.services.k8s.aws/force-upgrade", None),
            ("example.com/deletion-polcy", None),
            ("paused", None),
        ];
        for (annotation, expected) in cases {
            let found = judge(annotation);
            let nearest = found.as_ref().map(|it| (it.message.rsplit('/').next().unwrap(), it.stops_writes));
            assert_eq!(nearest, expected, "{annotation}");
        }
    }
}
