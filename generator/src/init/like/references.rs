//! Gives the spec the CRD's references.
//!
//! Only Tack's own CRDs say what a reference leads to. Otherwise its name must be that of a kind.

use serde_json::Value;
use tack_api::description::{Kind, Path, Type};

use super::service_of;
use super::shaper::{Shaper, folded, moved};
use crate::init::yaml::Map;
use crate::naming::snake;
use crate::resolve::Schema;

/// What a field's name may end in, after the name of what it refers to.
const HANDLES: [&str; 5] = ["arn", "identifier", "id", "name", ""];

/// For each ending of a field's name, where the target has the value.
type Values = &'static [(&'static str, &'static str)];

/// Kinds of other services: the last words of a reference's name, the kind, and what the field takes by its ending.
/// A key's ARN is taken wherever its ID is, and is what AWS then shows.
const SHIPPED: [(&str, &str, Values); 11] = [
    ("role", "iam/Role", &[("arn", "arn"), ("", "arn"), ("name", "spec.name")]),
    ("policy", "iam/Policy", &[("arn", "arn")]),
    ("subnet", "ec2/Subnet", &[("id", "status.subnetID"), ("", "status.subnetID")]),
    ("securitygroup", "ec2/SecurityGroup", &[("id", "status.id"), ("", "status.id")]),
    ("vpc", "ec2/VPC", &[("id", "status.vpcID")]),
    ("kmskey", "kms/Key", &[("arn", "arn"), ("id", "arn"), ("identifier", "arn"), ("", "arn")]),
    ("kmsmasterkey", "kms/Key", &[("arn", "arn"), ("id", "status.keyID")]),
    ("topic", "sns/Topic", &[("arn", "arn")]),
    ("queue", "sqs/Queue", &[("arn", "arn")]),
    ("s3bucket", "s3/Bucket", &[("arn", "arn"), ("name", "spec.name"), ("", "spec.name")]),
    ("secret", "secretsmanager/Secret", &[("arn", "arn")]),
];

/// A reshaped kind, as others may refer to it.
pub struct Target {
    resource: String,
    hints: Map,
    kind: Kind,
    renamed: Vec<(String, String)>,
}

/// Where `path` is after the renames.
pub fn after(renamed: &[(String, String)], path: &str) -> String {
    renamed.iter().find_map(|(old, new)| moved(path, old, new)).unwrap_or(path.into())
}

/// Whether the last words of `name` are these.
fn ends_in(name: &str, words: &str) -> bool {
    let name = snake(name);
    let all: Vec<_> = name.split('_').collect();
    (0..all.len()).any(|from| all[from..].concat() == folded(words))
}

/// The ending that makes `field` of the reference's stem: `id` for `subnetIDs` beside `subnetRefs`.
fn handle(field: &str, stem: &str) -> Option<&'static str> {
    let field = folded(field);
    let singulars = [
        Some(field.clone()),
        field.strip_suffix('s').map(Into::into),
        field.strip_suffix("ies").map(|it| format!("{it}y")),
    ];
    HANDLES.into_iter().find(|handle| singulars.contains(&Some(folded(stem) + handle)))
}

impl Target {
    /// Where its objects have their ARN, ID or name.
    fn value(&self, field: &str, handle: &str) -> Option<String> {
        let (kind, resource) = (&self.kind, folded(&self.resource));
        let is_named_by_arn = matches!(&kind.identity[..], [key] if key.name == "arn");
        if handle == "arn" || handle.is_empty() && is_named_by_arn {
            return kind.arn.as_ref().map(|_| "arn".into());
        }
        let is_it = |name: &str| {
            let start = folded(name).strip_suffix(handle).map(str::to_owned);
            !handle.is_empty() && (name == field || start.is_some_and(|start| resource.ends_with(&start)))
        };
        let in_spec = kind.fields.iter().filter(|it| is_it(it.path.as_str())).map(|it| format!("spec.{}", it.path));
        let in_status = kind.status_fields.iter().filter(|it| is_it(&it.0)).map(|it| format!("status.{}", it.0));
        in_spec.chain(in_status).next()
    }
}

impl Shaper<'_> {
    pub fn as_target(&self) -> Target {
        let (hints, kind, renamed) = (self.hints.clone(), self.kind.clone(), self.renamed.clone());
        Target { resource: self.resource.into(), hints, kind, renamed }
    }

    /// `files` are the plan's. A reference that the example uses stays, although the CRD lacks it.
    pub fn shape_references(&mut self, targets: &[Target], files: &[(String, String)]) {
        for (path, theirs) in self.theirs.spec.descendants("").into_iter().filter(|(_, it)| it.is_reference()) {
            let path = Path::new(path);
            if let Some(holder) = self.crd.spec.at(&path.parent()).cloned() {
                let added = self.add_reference(&path, holder.innermost(), theirs.item.is_some(), targets);
                let next = "give the field a `ref` with `name`, `to` and `value`";
                self.or_leave_out(&format!("spec.{path}"), added, next);
            }
        }
        let example = self.file(files, "examples").and_then(Map::read).map(|it| it.value()).unwrap_or_default();
        for (old, _) in self.inferred.clone() {
            let field = after(&self.renamed, &format!("spec.{old}"))["spec.".len()..].to_owned();
            let is_it = |name: &&String| name.strip_suffix("Ref").is_some_and(|stem| handle(&old, stem).is_some());
            let Some(name) = example["spec"].as_object().and_then(|spec| spec.keys().find(is_it)) else { continue };
            match self.kind.references.iter().find(|it| it.fills == field && it.path.parent().is_empty()) {
                Some(reference) => self.renamed.push((format!("spec.{name}"), format!("spec.{}", reference.path))),
                None if self.crd.spec.members.contains_key(&field) => {
                    if let Some((to, value)) = self.as_inferred(&field, targets) {
                        let _ = self.refer(&Path::new(&field), name, &to, &value, targets);
                    }
                }
                None => {}
            }
        }
    }

    fn add_reference(&mut self, path: &Path, holder: &Schema, many: bool, targets: &[Target]) -> Result<(), String> {
        let stem = path.name().trim_end_matches("Refs").trim_end_matches("Ref");
        let fits = |it: &Schema| it.innermost().r#type == Type::String && (it.r#type == Type::List) == many;
        let fields = holder.members.iter().filter(|(_, it)| fits(it));
        let fields: Vec<_> = fields.filter_map(|(name, _)| Some((name, handle(name, stem)?))).collect();
        let (field, handle) = match fields[..] {
            [(name, handle)] => (path.parent().join(name), handle),
            [] => return Err("the hints have no field of its name for it to fill".into()),
            _ => return Err("it could fill more than one field".into()),
        };
        let own = self.around.value()["service"].as_str().unwrap_or_default().to_owned();
        let declared = self.theirs.targets.get(path.as_str()).map(|(group, kind)| match service_of(group) {
            Some(service) if service != own && *group != self.theirs.group => format!("{service}/{kind}"),
            _ => kind.clone(),
        });
        let is_it = |to: &str, words: &str| declared.as_ref().map_or_else(|| ends_in(stem, words), |it| it == to);
        let mut near: Vec<_> = targets.iter().filter(|it| is_it(&it.kind.kind, &it.kind.kind)).collect();
        near.sort_by_key(|it| it.kind.kind.len());
        let shipped = SHIPPED.iter().filter(|(words, to, _)| is_it(to, words) && to.split('/').next() != Some(&own));
        let mut shipped = shipped.filter_map(|(_, to, values)| {
            values
                .iter()
                .find(|(ending, _)| *ending == handle)
                .map(|(_, value)| ((*to).to_owned(), (*value).to_owned()))
        });
        // A list of policies attaches them, and a single one is a document.
        let policy = (is_it("iam/Policy", "policy") && stem == "policy" && handle.is_empty()).then(|| {
            (
                if own == "iam" { "Policy" } else { "iam/Policy" }.into(),
                if many { "arn" } else { "spec.policyDocument" }.into(),
            )
        });
        let inferred = self.as_inferred(field.as_str(), targets);
        let (to, value) = inferred
            .filter(|(to, _)| declared.as_ref().is_none_or(|it| it == to))
            .or_else(|| shipped.next())
            .or_else(|| near.last().and_then(|it| Some((it.kind.kind.clone(), it.value(field.name(), handle)?))))
            .or(policy)
            .or_else(|| declared.clone().filter(|_| handle == "arn").map(|to| (to, "arn".into())))
            .ok_or("neither the CRD nor its name says which of the kinds it refers to, and for which value")?;
        self.refer(&field, path.name(), &to, &value, targets)?;
        if declared.is_none() {
            let why = format!("Your CRD does not say what `{}` refers to, so its name was gone by.", path.name());
            self.hints.map("spec").choice(field.as_str(), why);
        }
        Ok(())
    }

    /// The target and the value that inference found for a field, under their new names.
    fn as_inferred(&self, field: &str, targets: &[Target]) -> Option<(String, String)> {
        let is_it = |old: &str| after(&self.renamed, &format!("spec.{old}")) == format!("spec.{field}");
        let (_, hints): &(_, Value) = self.inferred.iter().find(|(old, _)| is_it(old))?;
        let (to, value) = (hints["to"].as_str()?, hints["value"].as_str()?);
        if to.contains('/') {
            return Some((to.into(), value.into()));
        }
        let target = targets.iter().find(|it| it.resource == to)?;
        Some((target.kind.kind.clone(), after(&target.renamed, value)))
    }

    fn refer(&mut self, field: &Path, name: &str, to: &str, value: &str, targets: &[Target]) -> Result<(), String> {
        for target in targets.iter().filter(|it| it.kind.kind == to) {
            self.around.map("kinds").put(to, target.hints.clone());
        }
        let reference = Map::default().with("to", to).with("value", value);
        let is_named = |kind: &Kind| kind.references.iter().any(|it| it.path == field.parent().join(name));
        let mut attempt =
            |it: Map| self.attempt_if(|hints| hints.map("spec").map(field.as_str()).put("ref", it), is_named);
        attempt(reference.clone()).or_else(|_| attempt(reference.with("name", name)))
    }
}
