//! The spec's schema: each field's type, and the rules that any nested member may have.

use std::collections::BTreeSet;

use tack_api::description::{Compare, Path, Type};
use tack_api::names::VARIABLES;

use super::schema::Schema;
use super::types::{Reached, Ty, in_words};
use super::{Crd, Draft};
use crate::diagnostics::At;
use crate::hints::FieldHints;

/// Whether text can be a member's name in a CRD, a path and a Rust struct alike.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn secret_schema(description: &str) -> Schema {
    let text = |description| Schema::scalar(Type::String, description);
    let members = [
        ("name", text("The Secret's name.")),
        ("namespace", text("Its namespace, if not this object's.")),
        ("key", text("The key that holds the value.").required()),
    ];
    Schema { common: Some("SecretKeyReference"), ..Schema::object(description, members) }
}

impl<'a> Draft<'a> {
    pub(super) fn rules(&self, path: &Path) -> FieldHints {
        self.hints.spec.get(path.as_str()).cloned().flatten().unwrap_or_default()
    }

    pub(super) fn field_at(&self, path: &Path) -> At {
        let named = std::iter::successors(Some(path.clone()), |path| (!path.is_empty()).then(|| path.parent()));
        self.at
            .at("spec")
            .at(named.into_iter().find(|path| self.hints.spec.contains_key(path.as_str())).unwrap_or_default())
    }

    /// Where the create call would take a field, whether or not it has such a member.
    pub(super) fn create_path(&self, path: &Path) -> Path {
        let rules = self.rules(path);
        match (rules.create, rules.attribute) {
            (Some(member), _) => Path::new(member),
            (_, Some(attribute)) => Path::new("attributes").join(&attribute),
            _ if path.is_empty() => Path::default(),
            _ => self.create_path(&path.parent()).join(path.name()),
        }
    }

    /// Where the record has a field: as the hints say, else under its name in the create call or in the spec.
    pub(super) fn read_path(&self, path: &Path) -> Path {
        if path.is_empty() {
            return Path::default();
        }
        let rules = self.rules(path);
        let by_name = self.read_path(&path.parent()).join(path.name());
        let as_created = self.create_path(path);
        let is_renamed = rules.create.is_some() || rules.attribute.is_some();
        rules
            .read
            .map_or(if is_renamed && self.record.has(as_created.as_str()) { as_created } else { by_name }, Path::new)
    }

    pub(super) fn created(&self, path: &Path) -> Option<Reached<'a>> {
        self.input.reach(&self.create_path(path)).ok().filter(|_| !self.rules(path).not_at_create)
    }

    pub(super) fn with_spec(self) -> Self {
        let mut spec = Schema::object(&format!("The desired state of the {}.", self.kind.kind), []);
        let mut broken = BTreeSet::<Path>::new();
        // Sorted by name, so a parent comes before its members.
        for path in self.hints.spec.keys().map(Path::new) {
            let (rules, at) = (self.rules(&path), self.at.at("spec").at(&path));
            if !path.as_str().split('.').all(is_name) {
                self.diagnostics.error(
                    &at.key(),
                    "a field's name must be letters, digits and underscores, with dots before nested ones",
                );
            } else if path.segments().next() == Some(VARIABLES) {
                self.diagnostics.error(
                    &at.key(),
                    "every kind has `spec.variables` already; give this field another name, with `create: variables`",
                );
            } else if !broken.iter().any(|it| path.below(it).is_some())
                && self.declare_member(&mut spec, &path, &rules, &at).is_some()
            {
                self.shape_member(&mut spec, &path, &rules, &at);
                continue;
            }
            broken.insert(path);
        }
        self.declare_tags(&mut spec);
        let (spec, held_back) = self.without_new_members(spec, "spec");
        Self { crd: Crd { spec, ..self.crd }, broken, held_back, ..self }
    }

    pub(super) fn is_broken(&self, path: &Path) -> bool {
        self.broken.iter().any(|broken| path.below(broken).is_some())
    }

    /// Puts the member into the schema, unless its parent's type has it already.
    fn declare_member(&self, spec: &mut Schema, path: &Path, rules: &FieldHints, at: &At) -> Option<()> {
        let top = path.parent().is_empty();
        if !top && rules.r#type.is_none() {
            return spec.at(path).map(drop).or_else(|| {
                self.diagnostics.unknown(&at.key(), "field", path.as_str(), spec.paths());
                None
            });
        }
        if let Some(member) = &rules.create {
            self.input.find(
                &Path::new(member),
                &format!("{}'s input", self.hints.create.operation),
                &at.at("create"),
                self.diagnostics,
            )?;
        }
        let (created, read) = (self.created(path), self.record.reach(&self.read_path(path)).ok());
        let ty = match (&rules.r#type, &created, &read) {
            (Some(text), ..) => Ty::parse(self.model, text, &at.at("type"), self.diagnostics)?,
            (_, Some(created), _) => created.ty.clone(),
            _ if !rules.true_if.is_empty() => Ty::Scalar(Type::Boolean),
            (.., Some(read)) => read.gathered(),
            _ if rules.attribute.is_some() => Ty::Scalar(Type::String),
            _ if rules.read.is_some() => {
                return self
                    .record
                    .find(&self.read_path(path), "the record", &at.at("read"), self.diagnostics)
                    .map(drop);
            }
            _ => {
                let known = self.input.members().into_iter().chain(self.record.members()).map(|(name, ..)| name);
                self.diagnostics.unknown(&at.key(), "member of the create call or the record", path.as_str(), known);
                return None;
            }
        };
        let documented = created.iter().chain(&read).map(Reached::documentation).find(|text| !text.is_empty());
        let documented = documented.or(rules.attribute.as_ref().map(|name| format!("The attribute {name}.")));
        let mut schema = Schema::of(&ty, documented.unwrap_or_default());
        schema.required = top
            && rules.r#ref.is_none()
            && created.and_then(|it| it.member).is_some_and(|it| it.required && !it.idempotency_token);
        let Some(parent) =
            spec.at_mut(&path.parent()).map(Schema::innermost_mut).filter(|it| it.r#type == Type::Object)
        else {
            self.diagnostics.error(&at.key(), format!("`{}` is not a structure of the spec", path.parent()));
            return None;
        };
        parent.members.insert(path.name().into(), schema);
        Some(())
    }

    fn shape_member(&self, spec: &mut Schema, path: &Path, rules: &FieldHints, at: &At) {
        let diagnostics = self.diagnostics;
        let in_list = !spec.is_plain_path(path);
        let Some(schema) = spec.at_mut(path) else { return };
        schema.omit(&rules.omit, &at.at("omit"), diagnostics);
        for (index, key) in rules.key.iter().map(Path::new).enumerate() {
            if schema.r#type != Type::List || schema.at(&key).is_none() {
                diagnostics.unknown(&at.at("key").at(index), "member of a list's item", key.as_str(), schema.paths());
            }
            schema.key.push(key);
        }
        schema.description = rules.description.clone().unwrap_or(std::mem::take(&mut schema.description));
        if rules.secret {
            let text = schema.innermost_mut();
            if text.r#type != Type::String {
                diagnostics.error(
                    &at.at("secret").key(),
                    format!("a Secret holds text, and `{path}` is {}", in_words(text.r#type)),
                );
            }
            *text = Schema { required: text.required, ..secret_schema(&text.description) };
        }
        (schema.required, schema.locked) = (rules.required.unwrap_or(schema.required), rules.locked);
        let others = FieldHints { secret: false, autoscaled: false, ..rules.clone() };
        let others = FieldHints { fixed: false, default: None, never_cleared: false, ..others };
        if in_list && (others.is_about_a_field() || rules.locked) {
            let help = "inside a list or map, only `compare`, `key`, `secret`, `autoscaled`, `fixed`, `default`, `neverCleared`, `ref`, `omit`, `type`, `required` and `description` apply";
            diagnostics.advise(&at.key(), format!("`{path}` has rules that have no effect"), help);
        }
        let (fits, holder) = match rules.compare {
            None => return,
            Some(Compare::Ordered | Compare::Indivisible | Compare::CommaList) => (schema.r#type == Type::List, schema),
            Some(Compare::Exact) => (matches!(schema.r#type, Type::List | Type::Object | Type::Map), schema),
            Some(Compare::Plain | Compare::Filled | Compare::Never | Compare::Unchecked) => (true, schema),
            Some(_) => (schema.innermost().r#type == Type::String, schema.innermost_mut()),
        };
        if !fits {
            diagnostics.error(
                &at.at("compare"),
                format!("this comparison has no effect on a field of type {}", holder.type_name()),
            );
        }
        holder.compare = rules.compare.unwrap_or_default();
    }
}
