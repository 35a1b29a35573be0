//! Turns hints and a model into a checked description. It does no I/O, and reports every mistake that it can find.
//!
//! A kind goes through stages. Each takes a [`Draft`], changes nothing in it, and gives the next, which has one more
//! part resolved. What a stage cannot resolve it reports and leaves out, so that the later ones can go on.

mod calls;
mod fields;
mod hooks;
mod identity;
mod lifecycle;
mod lock;
mod operations;
mod reads;
mod references;
mod routes;
mod schema;
mod searches;
mod spec;
mod status;
mod tags;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use hooks::{HookTrait, Role, RustType};
pub use lock::Lock;
pub use schema::Schema;
use tack_api::description::{self, Kind, Path, Service};
use tack_api::names::GROUP;
pub use types::Ty;

use crate::diagnostics::{At, Diagnostics};
use crate::hints::{Hints, KindHints};
use crate::model::Model;
use crate::naming;

/// Everything that is rendered for one service.
#[derive(Clone, Debug)]
pub struct Checked {
    pub service: Service,
    /// In the order of the service's kinds.
    pub crds: Vec<Crd>,
    /// One for each kind that has hooks.
    pub hooks: Vec<HookTrait>,
    pub lock: Lock,
    /// What the model has that the CRDs leave out, where that is news.
    pub notes: Vec<String>,
}

/// What a kind's CRD has beyond what the engine needs.
#[derive(Clone, Debug, Default)]
pub struct Crd {
    pub description: String,
    pub notes: Vec<String>,
    pub short_names: Vec<String>,
    pub spec: Schema,
    pub status: Schema,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub json_path: String,
    pub r#type: &'static str,
    pub wide: bool,
}

/// One kind, as far as it is resolved.
struct Draft<'a> {
    model: &'a Model,
    service: &'a Hints,
    hints: &'a KindHints,
    at: At,
    diagnostics: &'a Diagnostics,
    previous: &'a Lock,
    kind: Kind,
    crd: Crd,
    /// The type of the create call's input.
    input: Ty<'a>,
    /// The type of the record, as far as the reads are resolved.
    record: Ty<'a>,
    /// For each input member that takes an identity key, that key.
    key_members: BTreeMap<String, String>,
    /// Fields whose hints are at fault, about which nothing more is said.
    broken: BTreeSet<Path>,
    /// Nested members that the model has gained, and that the CRD does not have.
    held_back: Vec<Path>,
}

/// Applies the hints' spellings to the model. It comes before everything that reads a member's key.
pub fn rename(model: &mut Model, hints: &Hints, diagnostics: &Diagnostics) {
    for (name, key) in &hints.rename {
        let at = At::root().at("rename").at(name);
        if !spec::is_name(key) {
            diagnostics.error(&at, "a member's name must be letters, digits and underscores");
            continue;
        }
        let (shape_name, member_name) =
            name.rsplit_once('.').map_or((None, name.as_str()), |(shape, member)| (Some(shape), member));
        let mut known = Vec::new();
        let mut found = false;
        for shape in model.shapes.values_mut().filter(|shape| shape_name.is_none_or(|name| name == shape.name)) {
            if let crate::model::ShapeForm::Structure(members) | crate::model::ShapeForm::Union(members) =
                &mut shape.form
            {
                known.extend(members.iter().filter(|_| shape_name.is_some()).map(|member| member.name.clone()));
                for member in members.iter_mut().filter(|member| member.name == member_name) {
                    member.key.clone_from(key);
                    found = true;
                }
            }
        }
        if !found {
            diagnostics.unknown(&at.key(), "member", name, known);
        }
    }
}

/// The description of a service. It can be used only if `diagnostics` stays empty.
pub fn resolve(model: &Model, hints: &Hints, previous: &Lock, diagnostics: &Diagnostics) -> Checked {
    let is_label = |name: &str| {
        name.len() <= 40
            && name
                .split('-')
                .all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()))
    };
    if !is_label(&hints.service) || !hints.service.starts_with(|first: char| first.is_ascii_lowercase()) {
        diagnostics.error(
            &At::root().at("service"),
            "a service's name must be at most 40 lower-case letters, digits and hyphens",
        );
    }
    if hints.kinds.is_empty() {
        diagnostics.error_unless_any(&At::root().at("kinds"), "there must be at least one kind".into());
    }
    let mut drafts = Vec::<Draft<'_>>::new();
    for (name, kind_hints) in &hints.kinds {
        let at = At::root().at("kinds").at(name);
        let plural = kind_hints.plural.clone().unwrap_or_else(|| naming::plural(name));
        if !name.starts_with(|first: char| first.is_ascii_uppercase())
            || !name.bytes().all(|it| it.is_ascii_alphanumeric())
            || name.len() > 59
        {
            diagnostics.error(&at.key(), "a kind's name must be at most 59 letters and digits, the first a capital");
        }
        for (place, word) in kind_hints.short_names.iter().map(|word| ("shortNames", word)).chain([("plural", &plural)])
        {
            if word.len() > 63
                || !word.starts_with(|it: char| it.is_ascii_lowercase())
                || !word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
            {
                diagnostics.error(&at.at(place), format!("`{word}` must be lower-case letters and digits"));
            }
        }
        if let Some(twin) = drafts.iter().map(|draft| &draft.kind).find(|other| other.plural == plural) {
            diagnostics.error(&at.key(), format!("{} has the plural `{plural}` too", twin.kind));
        }
        let empty = Draft {
            model,
            service: hints,
            hints: kind_hints,
            at,
            diagnostics,
            previous,
            kind: Kind { kind: name.clone(), plural, ..Kind::default() },
            crd: Crd::default(),
            input: Ty::empty(),
            record: Ty::empty(),
            key_members: BTreeMap::new(),
            broken: BTreeSet::new(),
            held_back: Vec::new(),
        };
        drafts.push(empty.resolved());
    }
    let (operations, hooks) = (operations::of(&drafts), drafts.iter().filter_map(Draft::hook_trait).collect());
    for name in hints.actions.keys().filter(|name| !operations.contains_key(*name) && diagnostics.is_empty()) {
        diagnostics.unknown(&At::root().at("actions").at(name).key(), "operation in use", name, operations.keys());
    }
    if hints.client_hook.as_ref().is_some_and(|name| !spec::is_name(name) || naming::rust_field(name) != *name) {
        diagnostics.error(&At::root().at("clientHook"), "this must be the name of a function, such as `configure`");
    }
    let (lock, notes) = lock::of(&drafts, &operations);
    let (kinds, crds): (Vec<_>, Vec<_>) = drafts.into_iter().map(|draft| (draft.kind, draft.crd)).unzip();
    let kinds = references::linked(&kinds, &crds, hints, diagnostics);
    let (name, group) = (hints.service.clone(), format!("{}.{GROUP}", hints.service));
    Checked {
        service: Service {
            format: description::FORMAT,
            name,
            group,
            operations,
            kinds,
            ack_only_kinds: hints.ack_only_kinds.clone(),
            global: hints.global,
            enums: crds.iter().flat_map(|crd| [&crd.spec, &crd.status]).flat_map(Schema::enums).collect(),
        },
        crds,
        hooks,
        lock,
        notes,
    }
}

impl Draft<'_> {
    fn resolved(self) -> Self {
        // Without these two, every other hint would be reported too.
        let Some((input, record)) = self.types() else { return self };
        let draft = Self { input, record, ..self }
            .with_spec()
            .with_identity()
            .with_reads()
            .with_status()
            .with_fields()
            .with_references()
            .with_routes()
            .with_tags()
            .with_searches()
            .with_bulk()
            .with_lifecycle()
            .with_documentation();
        draft.check_everything_is_used();
        Self { kind: Kind { spec: draft.crd.spec.node(), status: draft.crd.status.node(), ..draft.kind }, ..draft }
    }

    /// Whether the stages have run. They cannot if the create call or the main read is at fault.
    fn is_resolved(&self) -> bool {
        !self.kind.spec.members.is_empty()
    }
}
