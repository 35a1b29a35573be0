//! The status's own fields, and the columns of `kubectl get`.

use tack_api::description::{Compare, Kind, Path, Type};
use tack_api::names::{STATUS_EXPANDED, STATUS_STATE};

use super::schema::Schema;
use super::spec::is_name;
use super::types::Ty;
use super::{Column, Crd, Draft};
use crate::hints::StatusHints;

/// Status fields that every kind has.
const RESERVED: [&str; 6] =
    ["ackResourceMetadata", "conditions", STATUS_EXPANDED, STATUS_STATE, "lateInitialized", "observedGeneration"];

impl Draft<'_> {
    pub(super) fn with_status(self) -> Self {
        let (mut volatile, mut status_fields) = (Vec::new(), Vec::new());
        let mut status = Schema::object(&format!("What was last observed of the {}.", self.kind.kind), []);
        for (name, hints) in &self.hints.status {
            let (hints, at): (StatusHints, _) =
                (hints.as_ref().map(|hints| hints.full()).unwrap_or_default(), self.at.at("status").at(name));
            if !is_name(name) || RESERVED.contains(&name.as_str()) {
                self.diagnostics.error(&at.key(), format!("a status field cannot be named `{name}`"));
                continue;
            }
            let path = Path::new(hints.read.as_ref().unwrap_or(name));
            let given =
                hints.r#type.as_ref().and_then(|text| Ty::parse(self.model, text, &at.at("type"), self.diagnostics));
            let read = if hints.unused {
                None
            } else {
                self.record.find(&path, "the record", &at.at("read"), self.diagnostics)
            };
            let Some(ty) = given.or(read.as_ref().map(|read| read.gathered())) else {
                if hints.unused && hints.r#type.is_none() {
                    self.diagnostics.error(&at.key(), "an unused field needs a `type`");
                }
                continue;
            };
            let unused = hints.unused.then(|| "Never filled. It is here for compatibility with ACK.".to_owned());
            let mut schema = Schema::of(
                &ty,
                hints.description.or(unused).or(read.as_ref().map(|it| it.documentation())).unwrap_or_default(),
            );
            schema.omit(&hints.omit, &at.at("omit"), self.diagnostics);
            if hints.encoded {
                schema.compare = Compare::Policy;
            }
            status.members.insert(name.clone(), schema);
            volatile.extend(hints.volatile.then(|| name.clone()));
            status_fields.extend(read.map(|_| (name.clone(), path)));
        }
        let (status, new) = self.without_new_members(status, "status");
        let (kind, held_back) = (Kind { volatile, status_fields, ..self.kind }, [self.held_back, new].concat());
        Self { kind, crd: Crd { status, ..self.crd }, held_back, ..self }
    }

    /// Gives the CRD what is only for people to read.
    pub(super) fn with_documentation(self) -> Self {
        let usual = || format!("An AWS {} {}.", self.model.service_id, self.kind.kind);
        let (description, columns) = (self.hints.description.clone().unwrap_or_else(usual), self.columns());
        let (notes, short_names) = (self.hints.notes.clone(), self.hints.short_names.clone());
        Self { crd: Crd { description, notes, short_names, columns, ..self.crd }, ..self }
    }

    fn columns(&self) -> Vec<Column> {
        let metadata = Schema::object(
            "",
            [("arn", Schema::default()), ("ownerAccountID", Schema::default()), ("region", Schema::default())],
        );
        let mut root = Schema::object("", [("spec", self.crd.spec.clone()), ("status", self.crd.status.clone())]);
        root.at_mut(&"status".into())
            .into_iter()
            .for_each(|status| drop(status.members.insert("ackResourceMetadata".into(), metadata.clone())));
        let mut columns = Vec::new();
        for (index, hints) in self.hints.columns.iter().enumerate() {
            let Some(schema) = root.at(&Path::new(&hints.path)) else {
                let known = root.paths();
                self.diagnostics.unknown(&self.at.at("columns").at(index).at("path"), "field", &hints.path, known);
                continue;
            };
            let r#type = match schema.r#type {
                Type::Integer => "integer",
                Type::Boolean => "boolean",
                Type::Timestamp => "date",
                _ => "string",
            };
            columns.push(Column {
                name: hints.name.clone(),
                json_path: format!(".{}", hints.path),
                r#type,
                wide: hints.wide,
            });
        }
        let mut add = |name: &str, json_path: String, r#type, wide| {
            if !columns.iter().any(|it| it.name.eq_ignore_ascii_case(name) || it.json_path == json_path) {
                columns.push(Column { name: name.into(), json_path, r#type, wide });
            }
        };
        if let Some(path) =
            self.kind.identity.last().and_then(|key| key.status.as_ref()).filter(|path| path.parent().is_empty())
        {
            add("ID", format!(".status.{path}"), "string", false);
        }
        if self.kind.arn.is_some() {
            add("ARN", ".status.ackResourceMetadata.arn".into(), "string", !self.hints.columns.is_empty());
        }
        let condition = |name: &str, part: &str| format!(".status.conditions[?(@.type==\"{name}\")].{part}");
        add("Ready", condition("Ready", "status"), "string", false);
        add("Synced", condition("ACK.ResourceSynced", "status"), "string", false);
        add("Age", ".metadata.creationTimestamp".into(), "date", false);
        add("Message", condition("Ready", "message"), "string", true);
        columns
    }
}
