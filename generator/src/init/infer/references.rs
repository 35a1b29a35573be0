//! Fields that hold another resource's name, ID or ARN, and so can refer to its object instead.

use tack_api::description::Type;

use super::Draft;
use super::fields::Field;
use super::meaning::{Handle, Noun, slots};
use crate::init::yaml::Map;

/// Fields that mean the same in every service: how the name ends, the kind, and where its object has the value.
const SHIPPED: [(&str, &str, &str); 4] = [
    ("rolearn", "iam/Role", "arn"),
    ("subnetids", "ec2/Subnet", "status.subnetID"),
    ("securitygroupids", "ec2/SecurityGroup", "status.id"),
    ("vpcid", "ec2/VPC", "status.vpcID"),
];

/// A field that refers to a kind of the same service.
pub struct Link {
    pub kind: String,
    pub field: String,
    pub target: String,
}

fn can_refer(field: &Field<'_>) -> bool {
    field.attribute.is_none() && field.slot.takes_text() && field.slot.values().is_empty() && !field.is_secret()
}

pub fn refer_to_shipped_kinds(fields: &mut [Field<'_>], service: &str) {
    let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
    for field in fields.iter_mut().filter(|field| can_refer(field) && !field.is_key) {
        let name = field.name.to_lowercase();
        let shipped =
            SHIPPED.iter().find(|(ending, to, _)| name.ends_with(ending) && to.split('/').next() != Some(service));
        // `role` beside `roleARN` would give two fields one `roleRef`.
        let stem = field.name.trim_end_matches('s').trim_end_matches("ARN").trim_end_matches("ID");
        let is_alone = names.iter().filter(|name| name.starts_with(stem)).count() == 1;
        field.reference =
            shipped.filter(|_| is_alone).map(|(_, to, value)| Map::default().with("to", *to).with("value", *value));
    }
}

/// Where an object of `target` has what `field` takes.
fn value_in(target: &Draft<'_>, field: &Field<'_>, handle: Handle) -> Option<String> {
    let resource = &target.resource;
    let key = resource.own_key().filter(|key| field.slot.accepts(handle, key.meaning.handle));
    match key {
        Some(key) if key.name == "arn" => Some("arn".into()),
        Some(key) => Some(format!("{}.{}", if key.created.is_some() { "status" } else { "spec" }, key.name)),
        None if handle == Handle::Arn => resource.arn.as_ref().map(|_| "arn".into()),
        None => {
            let held = resource.own(slots(&resource.record), handle)?.key();
            let named = target.spec.fields.iter().find(|it| it.read.as_deref() == Some(held) && it.required);
            named
                .map(|it| format!("spec.{}", it.name))
                .or(target.status.contains(&held).then(|| format!("status.{held}")))
        }
    }
}

/// Gives references to the required fields that name another of the `drafts`.
pub fn link(drafts: &mut [Draft<'_>]) -> Vec<Link> {
    let mut found = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let fields =
            draft.spec.fields.iter().filter(|field| {
                (field.required || field.is_key) && can_refer(field) && field.ty.kind() == Type::String
            });
        for field in fields.filter(|field| field.reference.is_none()) {
            let meaning = field.slot.meaning(&draft.resource.noun);
            let Some(stem) = meaning.of.as_deref().map(|stem| stem.trim_start_matches("target")) else { continue };
            let is_named = |Noun(noun): &Noun| noun.eq_ignore_ascii_case(stem);
            let others = || drafts.iter().filter(|other| other.kind != draft.kind);
            let loosely: Vec<_> =
                others().filter(|other| field.is_key && other.resource.noun.is_called(stem)).collect();
            let target = others()
                .find(|other| is_named(&other.resource.noun))
                .or(loosely.first().copied().filter(|_| loosely.len() == 1));
            if let Some((target, value)) =
                target.and_then(|target| Some((target, value_in(target, field, meaning.handle)?)))
            {
                found.push((
                    index,
                    Link { kind: draft.kind.clone(), field: field.name.clone(), target: target.kind.clone() },
                    value,
                ));
            }
        }
    }
    for (index, link, value) in &found {
        let fields = drafts.get_mut(*index).into_iter().flat_map(|draft| &mut draft.spec.fields);
        for field in fields.filter(|field| field.name == link.field) {
            field.reference = Some(Map::default().with("to", &link.target).with("value", value));
        }
    }
    found.into_iter().map(|(_, link, _)| link).collect()
}
