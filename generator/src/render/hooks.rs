//! The Rust that hooks are written against: a module for each kind that has any, and the model's structures.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use tack_api::description::{Kind, Path, Type};

use super::Rendering;
use crate::Error;
use crate::model::Model;
use crate::naming::{rust_field, rust_type};
use crate::output::Files;
use crate::resolve::{HookTrait, Role, RustType, Ty};

/// Names that generated modules use for something else.
const TAKEN: &str = "Adjustment Box Call Clone Creation Debug Default Err Field From Future Hooks Id Input None Ok \
    Option PartialEq Planned Provided Record Resource Result Send Some Spec String Subject Vec";

#[derive(Serialize)]
struct Struct {
    name: String,
    summary: String,
    members: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    /// Its spelling in a CRD, as a literal.
    key: String,
    name: String,
    r#type: String,
}

/// Hands out names that differ from each other.
#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    fn of_types() -> Self {
        Self(TAKEN.split_whitespace().map(String::from).collect())
    }

    fn unique(&mut self, wanted: &str) -> String {
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}{number}")));
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// The model's structures that hooks can reach.
struct Shapes<'m> {
    model: &'m Model,
    names: Names,
    /// Their names in Rust, by their names in the model.
    known: BTreeMap<String, String>,
}

impl Shapes<'_> {
    fn name(&mut self, shape: &str) -> String {
        self.known.entry(shape.into()).or_insert_with(|| self.names.unique(&rust_type(shape))).clone()
    }

    fn members(&self, shape: Option<&str>) -> RustType {
        RustType::members_of(&Ty::named(self.model, shape))
    }

    /// Whether `inner` holds `outer` with no list or map between them, so that it needs a `Box`.
    fn leads_back(&self, inner: &str, outer: &str) -> bool {
        let (mut seen, mut next) = (BTreeSet::new(), vec![inner]);
        while let Some(name) = next.pop() {
            if seen.insert(name) {
                next.extend(
                    self.model.shapes.get(name).into_iter().flat_map(|it| it.members()).map(|it| it.shape.as_str()),
                );
            }
        }
        seen.contains(outer)
    }
}

/// The structures of one module.
struct Module<'s, 'm> {
    shapes: &'s mut Shapes<'m>,
    /// How the module names the one of the model's structures.
    prefix: &'static str,
    names: Names,
    own: Vec<(RustType, String)>,
    structs: Vec<Struct>,
}

impl<'s, 'm> Module<'s, 'm> {
    fn new(shapes: &'s mut Shapes<'m>, prefix: &'static str) -> Self {
        Self { shapes, prefix, names: Names::of_types(), own: Vec::new(), structs: Vec::new() }
    }

    /// `shape` is the structure's name in the model, if it has one.
    fn declare(&mut self, name: &str, summary: &str, ty: &RustType, shape: Option<&str>) {
        let RustType::Own(members) = ty else { return };
        let mut names = Names::default();
        let member = |(key, ty): &(String, RustType)| {
            let r#type = self.spell(ty, key);
            let is_boxed =
                matches!((ty, shape), (RustType::Shape(inner), Some(outer)) if self.shapes.leads_back(inner, outer));
            let r#type = if is_boxed { format!("Box<{type}>") } else { r#type };
            Member { key: format!("{key:?}"), name: names.unique(&rust_field(key)), r#type }
        };
        let members = members.iter().map(member).collect();
        self.structs.push(Struct { name: name.into(), summary: summary.into(), members });
    }

    /// A structure of our own is named after `key`, the first member that holds it.
    fn spell(&mut self, ty: &RustType, key: &str) -> String {
        match ty {
            RustType::Scalar(Type::Boolean) => "bool".into(),
            RustType::Scalar(Type::Integer) => "i64".into(),
            RustType::Scalar(Type::Number) => "tack_runtime::serde_json::Number".into(),
            RustType::Scalar(Type::String | Type::Timestamp | Type::Blob) => "String".into(),
            RustType::Scalar(_) => "tack_runtime::serde_json::Value".into(),
            RustType::List(item) => format!("Vec<{}>", self.spell(item, key)),
            RustType::Map(item) => format!("std::collections::BTreeMap<String, {}>", self.spell(item, key)),
            RustType::Shape(shape) => format!("{}{}", self.prefix, self.shapes.name(shape)),
            RustType::Own(_) => {
                if let Some((_, name)) = self.own.iter().find(|(known, _)| known == ty) {
                    return name.clone();
                }
                let name = self.names.unique(&rust_type(key));
                self.own.push((ty.clone(), name.clone()));
                self.declare(&name, "A part of the spec.", ty, None);
                name
            }
        }
    }

    /// Declares an operation's input.
    fn operation(&mut self, operation: &str, is_read: bool) -> Value {
        let described = self.shapes.model.operations.get(operation);
        let (name, input) = (self.names.unique(&rust_type(operation)), described.and_then(|it| it.input.as_deref()));
        self.declare(&name, &format!("The input of {name}."), &self.shapes.members(input), None);
        let output = Ty::named(self.shapes.model, described.and_then(|it| it.output.as_deref()));
        let reply = is_read.then(|| self.spell(&RustType::of(&output), &format!("{name}Reply")));
        json!({"name": name, "operation": format!("{operation:?}"), "reply": reply})
    }

    fn method(&mut self, name: &str, role: &Role, fields: &[Path]) -> Value {
        let (place, value) = match role {
            Role::Identify => ("identify", None),
            Role::Qualify => ("qualify", None),
            Role::Observe => ("observe", None),
            Role::Adjust => ("adjust", None),
            Role::Normalise(ty) => ("normalise", Some(ty)),
            Role::Keep(ty) => ("keep", Some(ty)),
            Role::Create => ("create", None),
            Role::Update => ("update", None),
            Role::Delete => ("delete", None),
            Role::Restore => ("restore", None),
            Role::Export => ("export", None),
        };
        let fields: Vec<_> = fields.iter().map(|field| format!("`{field}`")).collect();
        json!({"name": name, "role": place, "value": value.map(|ty| self.spell(ty, name)), "fields": fields.join(", ")})
    }

    /// What the template of a kind's module needs.
    fn kind(mut self, kind: &Kind, hooks: &HookTrait) -> Value {
        let marker = self.names.unique(&rust_type(&kind.kind));
        let writes: BTreeMap<_, _> = hooks.writes.iter().map(|name| (name, self.operation(name, false))).collect();
        let reads: Vec<_> = hooks.reads.iter().map(|name| self.operation(name, true)).collect();
        self.declare("Spec", "The spec, without its tags.", &hooks.spec, None);
        self.declare("Record", "What reading the resource gives.", &hooks.record, None);
        self.declare("Provided", "What the observing hook adds to the record.", &hooks.provided, None);
        let methods: Vec<_> =
            hooks.methods.iter().map(|(name, (role, fields))| self.method(name, role, fields)).collect();
        let (mut variants, mut keys) = (Names::default(), Names::default());
        let fields = kind.fields.iter().map(|field| field.path.as_str());
        let fields = fields.map(|path| json!({"name": variants.unique(&rust_type(path)), "path": format!("{path:?}")}));
        let identity = kind.identity.iter().map(|key| &key.name);
        let identity = identity.map(|key| json!({"name": keys.unique(&rust_field(key)), "key": format!("{key:?}")}));
        json!({
            "kind": kind.kind,
            "marker": marker,
            "module": rust_field(&kind.kind),
            "methods": methods,
            "create": writes.get(&kind.create.call.operation).map(|create| &create["name"]),
            "writes": writes.values().collect::<Vec<_>>(),
            "reads": reads,
            "fields": fields.collect::<Vec<_>>(),
            "identity": identity.collect::<Vec<_>>(),
            "structs": self.structs,
        })
    }
}

/// The files, by their path in the crate. A service without hooks has none.
pub(super) fn files(Rendering { checked, model, templates, .. }: &Rendering<'_>) -> Result<Files, Error> {
    let (mut files, mut kinds) = (Files::new(), Vec::new());
    let mut shapes = Shapes { model, names: Names::of_types(), known: BTreeMap::new() };
    for kind in &checked.service.kinds {
        let Some(hooks) = checked.hooks.iter().find(|hooks| hooks.kind == kind.kind) else { continue };
        let context = Module::new(&mut shapes, "crate::shapes::").kind(kind, hooks);
        let path = format!("src/generated/kinds/{}.rs", rust_field(&kind.kind).trim_start_matches("r#"));
        files.insert(path.into(), templates.render("service/kind.rs.tera", &context)?);
        kinds.push(context);
    }
    if kinds.is_empty() {
        return Ok(files);
    }
    let (mut module, mut declared) = (Module::new(&mut shapes, ""), BTreeSet::new());
    // Declaring one structure can make more of them known.
    while let Some((shape, name)) = module.shapes.known.clone().into_iter().find(|(shape, _)| !declared.contains(shape))
    {
        module.declare(&name, "A structure of the model.", &module.shapes.members(Some(&shape)), Some(&shape));
        declared.insert(shape);
    }
    module.structs.sort_by(|one, other| one.name.cmp(&other.name));
    files.insert(
        "src/generated/shapes.rs".into(),
        templates.render("service/shapes.rs.tera", &json!({"structs": module.structs}))?,
    );
    files.insert(
        "src/generated/kinds/mod.rs".into(),
        templates.render("service/kinds.rs.tera", &json!({"kinds": kinds}))?,
    );
    Ok(files)
}
