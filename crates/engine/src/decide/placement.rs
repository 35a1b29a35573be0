//! Whether an object may act in the account, region and cluster that it now finds itself in.

use tack_api::names::annotation::TAKE_OWNERSHIP;

use crate::observe::session::Scope;
use crate::report::Refusal;

/// Where the state or the status says that the resource lives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home<'a> {
    pub region: Option<&'a str>,
    pub account: Option<&'a str>,
}

/// The messages are ACK's.
pub(crate) fn check_scope(home: Home<'_>, chosen: &Scope) -> Result<(), Refusal> {
    if let Some(region) = home.region.filter(|region| *region != chosen.region) {
        return Err(Refusal(format!(
            "Resource already exists in region {region}, but the desired state specifies region {}",
            chosen.region
        )));
    }
    if let Some(account) = home.account.filter(|account| *account != chosen.account) {
        return Err(Refusal(format!(
            "Resource already exists in account {account}, but the role used for reconciliation is in account {}",
            chosen.account
        )));
    }
    Ok(())
}

pub(crate) fn check_cluster(recorded: &str, own: &str, may_take: bool) -> Result<(), Refusal> {
    if recorded == own || may_take {
        return Ok(());
    }
    Err(Refusal(format!(
        "this object belongs to cluster {recorded:?}, and this is cluster {own:?}: \
         start the controller with --cluster-id={recorded}, or take it with annotation {TAKE_OWNERSHIP}: \"true\" \
         and feature gate ResourceAdoption"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_never_moves_to_another_region_or_account() {
        let chosen = Scope { account: "1".into(), region: "west".into(), partition: "aws".into() };
        let cases = [
            (None, None, None),
            (Some("west"), Some("1"), None),
            (Some("east"), Some("1"), Some("in region east")),
            (None, Some("2"), Some("in account 2")),
        ];
        for (region, account, expected) in cases {
            let refusal = check_scope(Home { region, account }, &chosen).err();
            assert_eq!(refusal.is_some(), expected.is_some());
            assert!(refusal.zip(expected).is_none_or(|(refusal, part)| refusal.0.contains(part)));
        }
    }

    #[test]
    fn another_clusters_object_has_to_be_taken() {
        for (recorded, may_take, is_allowed) in [("own", false, true), ("other", false, false), ("other", true, true)] {
            assert_eq!(check_cluster(recorded, "own", may_take).is_ok(), is_allowed);
        }
    }
}
