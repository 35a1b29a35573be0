//! A bucket's ACL, which is written as a canned name or as headers, and read as a list of grants.

use std::collections::BTreeSet;

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::bucket::*;

/// Each is a permission, and a grantee as a header names it.
type Grants = BTreeSet<(String, String)>;

/// Stands in for the canned name in a spec that has only grants. AWS never shows it, so the whole ACL is compared.
const BY_GRANTS: &str = "(as granted)";
const PERMISSIONS: [&str; 5] = ["FULL_CONTROL", "READ", "READ_ACP", "WRITE", "WRITE_ACP"];
const EVERYONE: &str = "uri=http://acs.amazonaws.com/groups/global/AllUsers";
const ANY_ACCOUNT: &str = "uri=http://acs.amazonaws.com/groups/global/AuthenticatedUsers";
const LOG_DELIVERY: &str = "uri=http://acs.amazonaws.com/groups/s3/LogDelivery";
const EC2: &str = "id=6aa5a366c34c1cbe25dc49211496e913e0351eb0e8c37aa3477e40942ec6b97c";

/// What each canned ACL grants beside the owner's full control. The last two mean something only for objects.
const CANNED: [(&str, &[(&str, &str)]); 8] = [
    ("private", &[]),
    ("public-read", &[("READ", EVERYONE)]),
    ("public-read-write", &[("READ", EVERYONE), ("WRITE", EVERYONE)]),
    ("authenticated-read", &[("READ", ANY_ACCOUNT)]),
    ("log-delivery-write", &[("WRITE", LOG_DELIVERY), ("READ_ACP", LOG_DELIVERY)]),
    ("aws-exec-read", &[("READ", EC2)]),
    ("bucket-owner-read", &[]),
    ("bucket-owner-full-control", &[]),
];

fn canned(name: &str, record: &Record) -> Option<Grants> {
    let owner = format!("id={}", record.access_list.or_empty().owner.or_empty().id.or_empty());
    let (_, others) = CANNED.iter().find(|(known, _)| *known == name)?;
    let all = others.iter().copied().chain([("FULL_CONTROL", owner.as_str())]);
    Some(all.map(|(permission, grantee)| (permission.into(), grantee.into())).collect())
}

/// A bucket that has not been read is one that a plan is yet to create, and so is private.
fn held(record: &Record) -> Grants {
    let Some(list) = &record.access_list else { return canned("private", record).unwrap_or_default() };
    let grants = list.grants.or_empty().iter().map(|grant| {
        let grantee = grant.grantee.or_empty();
        let name = grantee.u_ri.as_ref().map_or(format!("id={}", grantee.id.or_empty()), |uri| format!("uri={uri}"));
        (grant.permission.or_empty().clone(), name)
    });
    grants.collect()
}

fn granted(spec: &Spec) -> Grants {
    let headers =
        [&spec.grant_full_control, &spec.grant_read, &spec.grant_read_acp, &spec.grant_write, &spec.grant_write_acp];
    let mut grants = Grants::new();
    for (permission, header) in PERMISSIONS.into_iter().zip(headers) {
        for grantee in header.or_empty().split(',').filter(|grantee| !grantee.trim().is_empty()) {
            let (form, name) = grantee.split_once('=').unwrap_or((grantee, ""));
            let name = name.trim().trim_matches('"');
            grants.insert((permission.into(), format!("{}={name}", form.trim().to_lowercase())));
        }
    }
    grants
}

/// The ACL as a spec would have it: by its canned name, or else by headers and an empty name.
pub fn as_fields(record: &Record) -> Provided {
    let held = held(record);
    let name = CANNED.iter().map(|(name, _)| *name).find(|name| canned(name, record).as_ref() == Some(&held));
    let [grant_full_control, grant_read, grant_read_acp, grant_write, grant_write_acp] = PERMISSIONS.map(|wanted| {
        let grantees: Vec<_> = held.iter().filter(|(it, _)| it == wanted).map(|(_, name)| name.as_str()).collect();
        (name.is_none() && !grantees.is_empty()).then(|| grantees.join(","))
    });
    let acl = Some(name.unwrap_or_default().into());
    Provided {
        acl,
        grant_full_control,
        grant_read,
        grant_read_acp,
        grant_write,
        grant_write_acp,
        ..Provided::default()
    }
}

/// On adoption, ACK writes every name that fits into the spec, with bars between them.
pub fn name_one(spec: &mut Spec) {
    match spec.acl.or_empty().split('|').next() {
        Some("") if granted(spec).is_empty() => {}
        Some("") => spec.acl = Some(BY_GRANTS.into()),
        first => spec.acl = first.map(String::from),
    }
}

fn wanted(bucket: &Resource<'_>) -> Result<Grants, String> {
    let (name, granted) = (bucket.wanted.acl.as_deref().unwrap_or(BY_GRANTS), granted(&bucket.wanted));
    // S3 would show an email address as an ID, so that the write would never seem to have worked.
    if let Some((_, grantee)) = granted.iter().find(|(_, it)| !it.starts_with("id=") && !it.starts_with("uri=")) {
        return Err(format!("a grant names {grantee:?}; name each grantee as id=\"…\" or uri=\"…\""));
    }
    if name == BY_GRANTS {
        return Ok(granted);
    }
    let names = || CANNED.map(|(name, _)| name).join(", ");
    let canned = canned(name, &bucket.record).ok_or_else(|| format!("spec.acl must be one of {}", names()))?;
    // A spec that ACK adopted has the same ACL in both forms.
    if granted.is_subset(&canned) {
        return Ok(canned);
    }
    Err(format!("spec.acl is {name}, and the grant fields give more than that; keep only one of the two"))
}

pub fn plan(bucket: &Resource<'_>) -> Planned {
    let wanted = wanted(bucket).map_err(PlanError::Refuse)?;
    if wanted.is_empty() || wanted == held(&bucket.record) {
        return Ok(Vec::new());
    }
    let (spec, mut input) =
        (&bucket.wanted, PutBucketAcl { bucket: Some(bucket.id.name.clone()), ..Default::default() });
    input.acl = spec.acl.clone().filter(|name| name != BY_GRANTS);
    if input.acl.is_none() {
        let header = |field: &Option<String>| field.clone().filter(|text| !text.is_empty());
        input.grant_full_control = header(&spec.grant_full_control);
        (input.grant_read, input.grant_read_acp) = (header(&spec.grant_read), header(&spec.grant_read_acp));
        (input.grant_write, input.grant_write_acp) = (header(&spec.grant_write), header(&spec.grant_write_acp));
    }
    Ok(vec![Call::new(input)])
}
