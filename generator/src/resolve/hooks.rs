//! A kind's hooks: the methods that its hints name, and the types that those work on.

use std::collections::{BTreeMap, BTreeSet};

use tack_api::description::{Action, Edit, Export, KindHooks, Path, Type};

use super::operations::is_read;
use super::schema::Schema;
use super::types::Ty;
use super::{Draft, spec};
use crate::diagnostics::At;
use crate::hints::ExportHints;
use crate::naming;

/// Lists and maps that nest deeper are free JSON, since a model could make one its own item.
const DEEPEST: usize = 8;

/// What is generated for a kind that has hooks.
#[derive(Clone, Debug)]
pub struct HookTrait {
    pub kind: String,
    /// Each method, with the fields that it is about.
    pub methods: BTreeMap<String, (Role, Vec<Path>)>,
    pub spec: RustType,
    pub record: RustType,
    /// What `observe` adds to the record.
    pub provided: RustType,
    /// The operations that the hooks may plan.
    pub writes: BTreeSet<String>,
    pub reads: BTreeSet<String>,
}

/// The place that the hints give a hook, which decides its signature. A field's hook has the field's type.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Identify,
    Qualify,
    Observe,
    Adjust,
    Normalise(RustType),
    Keep(RustType),
    Create,
    Update,
    Delete,
    Restore,
    Export,
}

/// A type as hooks see it.
#[derive(Clone, Debug, PartialEq)]
pub enum RustType {
    Scalar(Type),
    List(Box<Self>),
    Map(Box<Self>),
    /// A structure of the model, by its name there.
    Shape(String),
    /// A structure that the model lacks.
    Own(Vec<(String, Self)>),
}

impl RustType {
    pub fn of(ty: &Ty<'_>) -> Self {
        Self::within(ty, DEEPEST)
    }

    fn within(ty: &Ty<'_>, depth: usize) -> Self {
        let item = |item: Ty<'_>| Box::new(Self::within(&item, depth - 1));
        match (ty.kind(), ty.item(), ty.shape()) {
            (_, Some(_), _) if depth == 0 => Self::Scalar(Type::Document),
            (Type::List, Some(inner), _) => Self::List(item(inner)),
            (_, Some(inner), _) => Self::Map(item(inner)),
            (Type::Object, _, Some(shape)) => Self::Shape(shape.name.clone()),
            (Type::Object, ..) => Self::members_of(ty),
            (scalar, ..) => Self::Scalar(scalar),
        }
    }

    /// A structure of its own, with the members of `ty`.
    pub fn members_of(ty: &Ty<'_>) -> Self {
        Self::Own(ty.members().into_iter().map(|(name, ty, _)| (name, Self::of(&ty))).collect())
    }
}

impl Draft<'_> {
    /// A hook as the description names it.
    pub(super) fn hook_name(&self, method: &Option<String>) -> Option<String> {
        method.as_ref().map(|method| format!("{}::{method}", self.kind.kind))
    }

    pub(super) fn kind_hooks(&self) -> KindHooks {
        let (hints, at) = (&self.hints.hooks, self.at.at("hooks"));
        for (index, name) in hints.operations.iter().enumerate() {
            self.signature(name, &at.at("operations").at(index));
        }
        if hints.restore.is_some() && self.hints.state.as_ref().is_none_or(|state| state.ended.is_empty()) {
            self.diagnostics.error(&at.at("restore").key(), "`restore` has no effect without `state.ended`");
        }
        if !hints.provides.is_empty() && hints.observe.is_none() {
            self.diagnostics.error(&at.at("provides").key(), "`provides` has no effect without `observe`");
        }
        if hints.lookalikes.is_some() && (self.kind.list.is_none() || self.kind.tags.is_some() || self.kind.is_named())
        {
            let message = "`lookalikes` is for a kind with a `list`, without tags, and whose ID AWS assigns";
            self.diagnostics.error(&at.at("lookalikes").key(), message);
        }
        let names = [&hints.identify, &hints.lookalikes, &hints.list, &hints.observe, &hints.adjust, &hints.restore];
        let [identify, lookalikes, list, observe, adjust, restore] = names.map(|name| self.hook_name(name));
        let export = hints.export.as_ref().map(|export| self.export(export, &at.at("export")));
        let qualify = self.hook_name(&hints.qualify);
        KindHooks { identify, qualify, lookalikes, list, observe, adjust, restore, export }
    }

    fn export(&self, hints: &ExportHints, at: &At) -> Export {
        let (field, version) = (Path::new(&hints.field), Path::new(&hints.version));
        self.signature(&hints.operation, &at.at("operation"));
        self.record.find(&version, "the record", &at.at("version"), self.diagnostics);
        let is_option = self.kind.field(&field).is_some_and(|field| field.edit == Edit::Option);
        if !is_option || !self.crd.spec.at(&field).is_some_and(Schema::is_secret) {
            self.diagnostics.error(&at.at("field"), format!("`{field}` must be a field with `secret` and `option`"));
        }
        Export { hook: format!("{}::{}", self.kind.kind, hints.hook), field, version }
    }

    pub(super) fn hook_trait(&self) -> Option<HookTrait> {
        let methods = self.methods();
        if methods.is_empty() || !self.is_resolved() {
            return None;
        }
        let mut spec = self.crd.spec.clone();
        self.kind
            .tags
            .iter()
            .for_each(|tags| drop(spec.members.remove(tags.field.segments().next().unwrap_or_default())));
        let provided =
            self.record.members().into_iter().filter(|(name, ..)| self.hints.hooks.provides.contains_key(name));
        let (mut reads, mut writes): (BTreeSet<_>, BTreeSet<_>) =
            self.hints.hooks.operations.iter().cloned().partition(|name| is_read(name));
        // As for a read, the hook needs the type of its reply.
        reads.extend(self.hints.hooks.export.iter().map(|export| export.operation.clone()));
        let (create, delete) = (&self.hints.create, &self.hints.delete);
        writes.extend(
            self.kind
                .routes
                .iter()
                .flat_map(|route| &route.action)
                .flat_map(Action::calls)
                .map(|call| call.operation.clone()),
        );
        writes.extend(create.hook.iter().flat_map(|_| create.alternatives.iter().chain([&create.operation])).cloned());
        writes.extend(delete.hook.iter().map(|_| delete.operation.clone()));
        Some(HookTrait {
            kind: self.kind.kind.clone(),
            methods,
            spec: self.rust_type(&spec),
            record: RustType::members_of(&self.record),
            provided: RustType::Own(provided.map(|(name, ty, _)| (name, RustType::of(&ty))).collect()),
            writes,
            reads,
        })
    }

    fn methods(&self) -> BTreeMap<String, (Role, Vec<Path>)> {
        let mut methods = BTreeMap::<String, (Role, Vec<Path>)>::new();
        let mut add = |name: &Option<String>, role: Role, fields: Vec<Path>, at: At| {
            let Some(name) = name else { return };
            let (known, about) = methods.entry(name.clone()).or_insert((role.clone(), Vec::new()));
            about.extend(fields);
            if !spec::is_name(name) || naming::rust_field(name) != *name {
                let help = "it is a method of the kind's trait `Hooks`, such as `new_version`";
                self.diagnostics.advise(&at, format!("`{name}` is not the name of a method"), help);
            } else if *known != role {
                self.diagnostics.error(&at, format!("hook `{name}` is used in two places that call it differently"));
            }
        };
        let (hints, at) = (self.hints, &self.at);
        add(&hints.hooks.identify, Role::Identify, Vec::new(), at.at("hooks").at("identify"));
        add(&hints.hooks.lookalikes, Role::Identify, Vec::new(), at.at("hooks").at("lookalikes"));
        add(&hints.hooks.list, Role::Identify, Vec::new(), at.at("hooks").at("list"));
        add(&hints.hooks.qualify, Role::Qualify, Vec::new(), at.at("hooks").at("qualify"));
        add(&hints.hooks.observe, Role::Observe, Vec::new(), at.at("hooks").at("observe"));
        add(&hints.hooks.adjust, Role::Adjust, Vec::new(), at.at("hooks").at("adjust"));
        add(&hints.hooks.restore, Role::Restore, Vec::new(), at.at("hooks").at("restore"));
        let export = hints.hooks.export.as_ref().map(|export| export.hook.clone());
        add(&export, Role::Export, Vec::new(), at.at("hooks").at("export").at("hook"));
        add(&hints.create.hook, Role::Create, Vec::new(), at.at("create").at("hook"));
        add(&hints.delete.hook, Role::Delete, Vec::new(), at.at("delete").at("hook"));
        for (index, route) in hints.update.iter().enumerate() {
            add(
                &route.hook,
                Role::Update,
                route.fields.iter().map(Path::new).collect(),
                at.at("update").at(index).at("hook"),
            );
        }
        for (path, schema) in self.kind.fields.iter().filter_map(|it| Some((&it.path, self.crd.spec.at(&it.path)?))) {
            let (rules, ty, at) = (self.rules(path), self.rust_type(schema), self.field_at(path));
            add(&rules.normalise, Role::Normalise(ty.clone()), vec![path.clone()], at.at("normalise"));
            add(&rules.keep, Role::Keep(ty), vec![path.clone()], at.at("keep"));
        }
        methods
    }

    /// A part of the spec has the model's own structure wherever that can hold it, so that it passes into inputs as it
    /// is.
    fn rust_type(&self, schema: &Schema) -> RustType {
        match (schema.r#type, &schema.item) {
            _ if schema.is_secret() => RustType::Scalar(Type::String),
            (Type::List, Some(item)) => RustType::List(Box::new(self.rust_type(item))),
            (_, Some(item)) => RustType::Map(Box::new(self.rust_type(item))),
            (Type::Object, _) => {
                let members: Vec<_> =
                    schema.sent_members().map(|(name, it)| (name.clone(), self.rust_type(it))).collect();
                let holds_all = |shape: &&String| matches!(RustType::members_of(&Ty::named(self.model, Some(shape))), RustType::Own(all) if members.iter().all(|it| all.contains(it)));
                schema.shape.as_ref().filter(holds_all).cloned().map_or(RustType::Own(members), RustType::Shape)
            }
            (scalar, _) => RustType::Scalar(scalar),
        }
    }
}
