//! Whether a resource is an object's to change.

use k8s_openapi::jiff::Timestamp;
use tack_api::description::Kind;
use tack_api::names::annotation::TAKE_OWNERSHIP;

use crate::interface::object::Object;
use crate::report::ALREADY_EXISTS;
use crate::state::{recorded_identity, verified_identity};

/// What a resource's owner tag says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tag<'a> {
    Ours,
    Of(&'a str),
    Missing,
    /// AWS will show the tags once the resource is no longer busy.
    Hidden,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    Ours,
    /// Nobody's, and the object may adopt it.
    Free,
    /// Ours, most likely, but AWS has yet to show that.
    Unsure,
    /// Somebody else's, unless the user takes it.
    Contested(Rival),
    /// A stranger's.
    Refused,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rival {
    /// With the value of the owner tag.
    Owner(String),
    /// An owner that took the resource, and has let it go since.
    FormerOwner,
    /// Whoever made another resource under the name of ours.
    Namesake,
}

/// What is known of a resource that the object's state names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recorded<'a> {
    pub tag: Tag<'a>,
    /// Its unique ID is not the one that was recorded.
    pub is_namesake: bool,
    /// Our create made it a moment ago.
    pub is_new: bool,
    pub was_lost: bool,
    /// The status, which users cannot write, backs the state.
    pub is_vouched_for: bool,
    pub may_adopt: bool,
}

pub(crate) fn of_recorded(resource: Recorded<'_>) -> Claim {
    match resource.tag {
        Tag::Ours => Claim::Ours,
        Tag::Of(owner) => Claim::Contested(Rival::Owner(owner.into())),
        Tag::Hidden if resource.is_vouched_for && !(resource.is_namesake || resource.was_lost) => Claim::Ours,
        Tag::Hidden => Claim::Unsure,
        // The read may be of the resource that ours replaced.
        Tag::Missing if resource.is_namesake && resource.is_new => Claim::Unsure,
        Tag::Missing if resource.is_namesake => Claim::Contested(Rival::Namesake),
        Tag::Missing if resource.was_lost => Claim::Contested(Rival::FormerOwner),
        Tag::Missing if resource.is_vouched_for => Claim::Ours,
        // Only the annotation names it, and anybody can write that.
        Tag::Missing if resource.may_adopt => Claim::Free,
        Tag::Missing => Claim::Refused,
    }
}

/// What is known of a resource that was found by its name or by a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<'a> {
    pub tag: Tag<'a>,
    /// A create of ours may have made it, and if so, whether that was a moment ago.
    pub create_is_recent: Option<bool>,
    pub is_tagged_at_create: bool,
    pub is_adopting: bool,
}

pub(crate) fn of_found(resource: Found<'_>) -> Claim {
    match (resource.tag, resource.create_is_recent) {
        (Tag::Ours, _) => Claim::Ours,
        (Tag::Of(owner), _) => Claim::Contested(Rival::Owner(owner.into())),
        (Tag::Hidden, _) => Claim::Unsure,
        (Tag::Missing, Some(_)) if !resource.is_tagged_at_create => Claim::Ours,
        (Tag::Missing, _) if resource.is_adopting => Claim::Free,
        (Tag::Missing, Some(true)) => Claim::Unsure,
        (Tag::Missing, _) => Claim::Refused,
    }
}

/// The state of annotation `take-ownership`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Taking {
    NotAsked,
    Asked,
    /// It acts once.
    Spent,
    /// The `ResourceAdoption` gate is off.
    Forbidden,
}

/// Why the resource `name` cannot be taken from `rival`, if it cannot.
pub(crate) fn refusal_to_take(name: &str, rival: &Rival, taking: Taking) -> Option<String> {
    let advice = match taking {
        Taking::Asked => return None,
        Taking::NotAsked => format!("to take it, set annotation {TAKE_OWNERSHIP}: \"true\""),
        Taking::Spent => format!("to take it, remove and set again annotation {TAKE_OWNERSHIP}: \"true\""),
        Taking::Forbidden => "taking it needs the feature gate ResourceAdoption".into(),
    };
    Some(match rival {
        Rival::Owner(owner) => format!("{name} is owned by {owner}; {advice}"),
        Rival::FormerOwner => format!("{name} was taken by another owner, which has since let it go; {advice}"),
        Rival::Namesake => {
            format!("{ALREADY_EXISTS}: this object's resource has gone, and another is now named {name}; {advice}")
        }
    })
}

/// The namespace and name in an owner tag, if they are those of another namespace of this cluster.
pub(crate) fn tenant_of<'t>(tag: &'t str, cluster_id: &str, own_namespace: &str) -> Option<(&'t str, &'t str)> {
    let rest = tag.strip_prefix("v1/")?.strip_prefix(cluster_id)?.strip_prefix('/')?;
    let (namespace, rest) = rest.split_once('/')?;
    (namespace != own_namespace).then_some((namespace, rest.split_once('/')?.1))
}

/// Whether two of AWS's unique IDs or creation times differ. `from_status` allows for ACK's whole seconds there.
pub(crate) fn is_namesake(recorded: &str, found: &str, from_status: bool) -> bool {
    match (recorded.parse::<Timestamp>(), found.parse::<Timestamp>()) {
        (Ok(recorded), Ok(found)) if from_status => recorded.as_second() != found.as_second(),
        _ => recorded != found,
    }
}

/// Of the objects whose state names one resource, the least owns it: the one that its status backs best, and then
/// the oldest.
pub(crate) fn precedence<'o>(kind: &Kind, object: &'o Object) -> impl Ord + use<'o> {
    let (verified, metadata) = (verified_identity(&kind.kind, object), &object.metadata);
    let is_verified = verified.is_some() && verified == recorded_identity(&kind.kind, object);
    let shows_one = verified.is_none() && object.status["ackResourceMetadata"]["arn"].is_string();
    (!is_verified, !shows_one, &metadata.creation_timestamp, &metadata.namespace, &metadata.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recorded_resource_is_ours_by_its_tag_or_else_by_the_status() {
        let plain = Recorded {
            tag: Tag::Missing,
            is_namesake: false,
            is_new: false,
            was_lost: false,
            is_vouched_for: true,
            may_adopt: true,
        };
        let cases = [
            (plain, Claim::Ours),
            (Recorded { tag: Tag::Ours, is_namesake: true, was_lost: true, ..plain }, Claim::Ours),
            (Recorded { tag: Tag::Of("them"), ..plain }, Claim::Contested(Rival::Owner("them".into()))),
            (Recorded { tag: Tag::Hidden, ..plain }, Claim::Ours),
            (Recorded { tag: Tag::Hidden, is_vouched_for: false, ..plain }, Claim::Unsure),
            (Recorded { tag: Tag::Hidden, was_lost: true, ..plain }, Claim::Unsure),
            (Recorded { is_namesake: true, ..plain }, Claim::Contested(Rival::Namesake)),
            (Recorded { is_namesake: true, is_new: true, ..plain }, Claim::Unsure),
            (Recorded { was_lost: true, ..plain }, Claim::Contested(Rival::FormerOwner)),
            (Recorded { is_vouched_for: false, ..plain }, Claim::Free),
            (Recorded { is_vouched_for: false, may_adopt: false, ..plain }, Claim::Refused),
        ];
        for (resource, expected) in cases {
            assert_eq!(of_recorded(resource), expected, "{resource:?}");
        }
    }

    #[test]
    fn a_found_resource_is_ours_by_its_tag_or_where_there_is_none_by_our_intent() {
        let plain = Found { tag: Tag::Missing, create_is_recent: None, is_tagged_at_create: true, is_adopting: false };
        let cases = [
            (plain, Claim::Refused),
            (Found { tag: Tag::Ours, ..plain }, Claim::Ours),
            (Found { tag: Tag::Of("them"), is_adopting: true, ..plain }, Claim::Contested(Rival::Owner("them".into()))),
            (Found { tag: Tag::Hidden, is_adopting: true, ..plain }, Claim::Unsure),
            (Found { is_adopting: true, ..plain }, Claim::Free),
            (Found { create_is_recent: Some(true), ..plain }, Claim::Unsure),
            (Found { create_is_recent: Some(false), ..plain }, Claim::Refused),
            (Found { create_is_recent: Some(false), is_tagged_at_create: false, ..plain }, Claim::Ours),
        ];
        for (resource, expected) in cases {
            assert_eq!(of_found(resource), expected, "{resource:?}");
        }
    }

    #[test]
    fn only_another_namespace_of_this_cluster_is_a_tenant() {
        assert_eq!(tenant_of("v1/prod/pay/Queue/jobs", "prod", "web"), Some(("pay", "jobs")));
        assert_eq!(tenant_of("v1/prod/web/Queue/jobs", "prod", "web"), None);
        assert_eq!(tenant_of("v1/production/pay/Queue/jobs", "prod", "web"), None);
        assert_eq!(tenant_of("somebody", "prod", "web"), None);
    }

    #[test]
    fn a_time_in_the_status_is_compared_to_the_second() {
        let (whole, exact) = ("2026-01-02T03:04:05Z", "2026-01-02T03:04:05.678Z");
        assert!(!is_namesake(whole, exact, true) && is_namesake(whole, exact, false));
        assert!(is_namesake("AROA1", "AROA2", true));
    }
}
