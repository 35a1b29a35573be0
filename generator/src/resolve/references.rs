//! `...Ref` fields.

use tack_api::description::{Kind, Path, Reference, TargetKind, Type};
use tack_api::names::GROUP;

use super::schema::Schema;
use super::spec::is_name;
use super::{Crd, Draft};
use crate::diagnostics::{At, Diagnostics};
use crate::hints::{Hints, ReferenceHints};
use crate::naming;

const ARN: &str = "status.ackResourceMetadata.arn";

/// `subnetIDs` gives `subnetRefs`, and `roleARN` gives `roleRef`.
fn usual_name(field: &str, many: bool) -> String {
    let singular = match field.strip_suffix("ies") {
        Some(stem) if many => format!("{stem}y"),
        _ => field.strip_suffix('s').filter(|_| many).unwrap_or(field).to_owned(),
    };
    let stem = ["ID", "ARN", "Name"].iter().find_map(|ending| singular.strip_suffix(ending)).unwrap_or(&singular);
    format!("{stem}{}", if many { "Refs" } else { "Ref" })
}

fn reference_schema(description: &str) -> Schema {
    let text = |description| Schema::scalar(Type::String, description);
    let from = Schema::object(
        "The object.",
        [("name", text("Its name.")), ("namespace", text("Its namespace, if not this object's."))],
    );
    Schema { common: Some("ObjectReference"), ..Schema::object(description, [("from", from)]) }
}

impl Draft<'_> {
    pub(super) fn with_references(self) -> Self {
        let (mut spec, mut references) = (self.crd.spec.clone(), Vec::new());
        for (name, rules) in &self.hints.spec {
            if let Some(hints) = rules.as_ref().and_then(|rules| rules.r#ref.as_ref()) {
                let reference =
                    self.reference(&mut spec, &Path::new(name), &hints.full(), &self.at.at("spec").at(name).at("ref"));
                references.extend(reference);
            }
        }
        Self { kind: Kind { references, ..self.kind }, crd: Crd { spec, ..self.crd }, ..self }
    }

    /// Adds the `...Ref` field to `spec`.
    fn reference(&self, spec: &mut Schema, field: &Path, hints: &ReferenceHints, at: &At) -> Option<Reference> {
        let filled = self.crd.spec.at(field)?;
        let many = filled.r#type == Type::List;
        let (service, kind) = hints.to.split_once('/').unwrap_or((&self.service.service, &hints.to));
        let name = hints.name.clone().unwrap_or_else(|| usual_name(field.name(), many));
        let plural = hints.plural.clone().unwrap_or_else(|| naming::plural(kind));
        if filled.r#type == Type::Map || filled.innermost().r#type != Type::String || (hints.unite && !many) {
            self.diagnostics.error(&at.key(), "a reference fills text or a list of text, and only a list can `unite`");
        }
        if ![&name, kind, &service.replace('-', ""), &plural].into_iter().all(is_name) {
            self.diagnostics.advise(
                at,
                format!("`{}` or `{name}` is not a valid name", hints.to),
                "write the target as `Kind` or `service/Kind`",
            );
        }
        let by_arn = field.name().trim_end_matches('s').ends_with("ARN").then_some(ARN);
        let value = hints.value.as_deref().map(|value| if value == "arn" { ARN } else { value }).or(by_arn);
        let created = self.created(field).filter(|created| !created.crosses_list);
        let required = field.parent().is_empty()
            && created.as_ref().and_then(|it| it.member).is_some_and(|member| member.required);
        if hints.deferred && self.kind.fields.iter().any(|it| field.below(&it.path).is_some() && it.create.is_some()) {
            self.diagnostics
                .error(&at.at("deferred").key(), "a reference that the create call takes cannot be deferred");
        }
        if hints.source && !self.rules(field).fixed {
            self.diagnostics.error(&at.at("source").key(), "only a `fixed` field can refer to a source");
        }
        let description = format!(
            "Takes {} from {} {kind}.",
            field.name(),
            if many { "these objects of kind" } else { "an object of kind" }
        );
        let schema =
            if many { Schema::list(&description, reference_schema("")) } else { reference_schema(&description) };
        if spec.at_mut(&field.parent())?.innermost_mut().members.insert(name.clone(), schema).is_some() {
            self.diagnostics.error(at, format!("the spec has a field `{name}` already"));
        }
        Some(Reference {
            path: field.parent().join(&name),
            fills: field.name().into(),
            target: TargetKind { group: format!("{service}.{GROUP}"), kind: kind.into(), plural },
            value: Path::new(value.unwrap_or_default()),
            required,
            unite: hints.unite,
            deferred: hints.deferred,
            source: hints.source,
        })
    }
}

/// Completes references from what their targets turned out to be.
pub(super) fn linked(targets: &[Kind], crds: &[Crd], hints: &Hints, diagnostics: &Diagnostics) -> Vec<Kind> {
    let (mut kinds, own_group) = (targets.to_vec(), format!("{}.{GROUP}", hints.service));
    for kind in &mut kinds {
        for reference in &mut kind.references {
            let at = At::root()
                .at("kinds")
                .at(&kind.kind)
                .at("spec")
                .at(reference.path.parent().join(&reference.fills))
                .at("ref");
            if reference.target.group != own_group {
                if !matches!(reference.value.segments().next(), Some("spec" | "status")) {
                    diagnostics.advise(
                        &at,
                        "nothing says where the target has the value",
                        "give `value`, as `arn` or a path such as `status.id`",
                    );
                }
                continue;
            }
            let Some((target, crd)) = targets.iter().zip(crds).find(|(target, _)| target.kind == reference.target.kind)
            else {
                diagnostics.unknown(&at.at("to"), "kind", &reference.target.kind, hints.kinds.keys());
                continue;
            };
            reference.target.plural.clone_from(&target.plural);
            let Some(key) = target.identity.last() else { continue };
            if reference.value.is_empty() {
                let in_status = || Path::new("status").join(key.status.as_ref().map_or("", Path::as_str));
                reference.value =
                    key.field.as_ref().map_or_else(in_status, |field| Path::new("spec").join(field.as_str()));
            }
            let whole = Schema::object("", [("spec", crd.spec.clone()), ("status", crd.status.clone())]);
            if whole.at(&reference.value).is_none() && !(reference.value.as_str() == ARN && target.arn.is_some()) {
                let known = whole.paths();
                diagnostics.unknown(
                    &at.at("value"),
                    &format!("field of {}", target.kind),
                    reference.value.as_str(),
                    known,
                );
            }
        }
    }
    kinds
}
