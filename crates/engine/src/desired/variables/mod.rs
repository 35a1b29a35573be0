//! Puts the values of variables into a copy of the spec, before its references are resolved.
//!
//! A field that uses a variable without a value is taken out of the copy and is blocked, so it is neither sent with
//! the name in it nor taken for empty.

mod declared;
mod document;
mod lookup;
mod text;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub use declared::{MOST_VARIABLES, Variable, schema};
pub(crate) use declared::{check, sources_of};
pub use lookup::{LONGEST_VALUE, NoValue, SourceValue, scalar};
use serde_json::{Map, Value};
use tack_api::description::{Kind, Node, Path, Type};
use tack_api::names::{STATUS_EXPANDED, VARIABLES};

use self::lookup::{Lookup, look_up_all};
use self::text::{Names, Piece};
use super::references::{Blocked, Resolved, field_filled_by};
use crate::Reconciler;
use crate::interface::Cluster;
use crate::interface::object::Object;
use crate::observe::observation::Observation;
use crate::observe::session::Scope;
use crate::report::redacted;
use crate::values::compare::matches;
use crate::values::text::{listed, shortened};

/// The most text that variables may add to one spec, in bytes.
pub const MOST_ADDED: usize = 512 * 1024;
/// The largest field that the status shows expanded, in bytes of JSON.
const LARGEST_SHOWN: usize = 16 * 1024;

/// What is left to know of a spec's variables once their values are in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expansion {
    /// The fields that use variables, with the values in them. References and variables of other objects read these.
    pub shown: Map<String, Value>,
    pub advisories: Vec<String>,
    /// For each path, the texts that changed: as they are written, and as they became.
    texts: BTreeMap<Path, Vec<(String, String)>>,
}

/// The object's spec with its variables replaced. Whatever stands in the way goes into `resolved`.
pub(crate) async fn expand<'o>(
    reconciler: Reconciler<'_>,
    cluster: &dyn Cluster,
    scope: &Scope,
    object: &'o Object,
    resolved: &mut Resolved,
) -> Cow<'o, Value> {
    let names = Names::of_object(object);
    if object.spec.get(VARIABLES).is_none() && !names.affect(&object.spec) {
        return Cow::Borrowed(&object.spec);
    }
    let lookups = Box::pin(look_up_all(reconciler, cluster, scope, object)).await;
    resolved.uses_references = names.has_own();
    Cow::Owned(substitute(reconciler.kind, object, &names, &lookups, resolved))
}

fn substitute(
    kind: &Kind,
    object: &Object,
    names: &Names<'_>,
    lookups: &BTreeMap<&str, Lookup>,
    resolved: &mut Resolved,
) -> Value {
    let mut spec = object.spec.clone();
    Path::from(VARIABLES).take(&mut spec);
    let value_of = |name: &str| lookups.get(name)?.value.as_deref();
    let (mut uses, mut refused, mut room) = (BTreeSet::new(), BTreeMap::new(), MOST_ADDED);
    let clashes = each_text(&kind.spec, &mut spec, &mut |node, path, written| {
        let pieces = names.pieces(written)?;
        let used = || pieces.iter().filter_map(Piece::name);
        uses.extend(used().collect::<BTreeSet<_>>().into_iter().map(|name| (path.clone(), name.to_owned())));
        let added: usize = used().map(|name| value_of(name).map(str::len)).sum::<Option<_>>()?;
        let Some(left) = room.checked_sub(added) else {
            let used: Vec<_> = used().collect::<BTreeSet<_>>().into_iter().map(String::from).collect();
            let limit = format!("{} KiB that variables may add to a spec", MOST_ADDED / 1024);
            refused.insert(path.clone(), format!("spec.{path} passes the limit of {limit}, with {}", listed(&used)));
            return None;
        };
        room = left;
        let expanded = document::expand(node, written, names, &|name| value_of(name).unwrap_or_default());
        resolved.variables.texts.entry(path.clone()).or_default().push((written.into(), expanded.clone()));
        Some(expanded)
    });
    for (path, key) in clashes {
        let message =
            format!("spec.{path} has the key {:?} twice once its variables are replaced", shortened(&key, 64));
        refused.insert(path, message);
    }

    let mut unusable: Vec<_> = refused.keys().cloned().collect();
    resolved.conflicts.extend(refused.into_iter().map(|(path, message)| (field_at(kind, &path), message)));
    let past_the_limit = Lookup::past_the_limit();
    for (path, name) in &uses {
        let Lookup { value, obstacle, .. } = lookups.get(name.as_str()).unwrap_or(&past_the_limit);
        unusable.extend(value.is_none().then(|| path.clone()));
        resolved.blocked.extend(obstacle.as_ref().map(|(cause, remedy)| Blocked {
            field: field_at(kind, path),
            message: format!("spec.{path}: variable {name}: {cause}"),
            value: value.clone(),
            remedy: *remedy,
            deferred: false,
            source: false,
            is_variable: true,
        }));
    }
    for Variable { name, .. } in Variable::all_of(object) {
        let Some(Lookup { obstacle, caveat, .. }) = lookups.get(name) else { continue };
        let advisories = &mut resolved.variables.advisories;
        advisories.extend(caveat.as_ref().map(|caveat| format!("variable {name}: {caveat}")));
        if !uses.iter().any(|(_, used)| used == name) {
            let cause = obstacle.as_ref().map(|(cause, _)| format!(", and {cause}")).unwrap_or_default();
            advisories.push(format!("variable {name} is not used{cause}"));
        }
    }

    for (name, value) in spec.as_object().into_iter().flatten().filter(|(name, _)| names.affect(&object.spec[*name])) {
        let (is_whole, text) = (!unusable.iter().any(|it| it.segments().next() == Some(name)), value.to_string());
        let is_secret = kind.spec.members.get(name).is_some_and(Node::holds_hidden)
            || kind.fields.iter().any(|field| field.sensitive && field.path.segments().next() == Some(name));
        if is_whole && !is_secret && text.len() <= LARGEST_SHOWN && redacted(&text) == text {
            resolved.variables.shown.insert(name.clone(), value.clone());
        }
    }
    for path in &unusable {
        take_out(&field_at(kind, path), &mut spec);
        for reference in kind.references.iter().filter(|it| path.below(&it.path).is_some()) {
            take_out(&reference.path, &mut spec);
        }
    }
    spec
}

/// A structure that is left with nothing goes too, since `{}` would say "none".
fn take_out(path: &Path, spec: &mut Value) {
    let (was_there, holder) = (path.take(spec).is_some(), path.parent());
    if was_there && !holder.is_empty() && holder.get(spec).and_then(Value::as_object).is_some_and(Map::is_empty) {
        take_out(&holder, spec);
    }
}

/// The field that the text at `path` is part of, or that its reference fills.
fn field_at(kind: &Kind, path: &Path) -> Path {
    let covers = |ancestor: &&Path| path.below(ancestor).is_some();
    let mut fields = kind.fields.iter().map(|field| &field.path).chain(kind.tags.iter().map(|form| &form.field));
    let filled = || kind.references.iter().find(|it| covers(&&it.path)).map(|it| field_filled_by(kind, it));
    fields.find(covers).cloned().or_else(filled).unwrap_or_else(|| path.segments().next().unwrap_or_default().into())
}

type Rewrite<'r> = dyn FnMut(&Node, &Path, &str) -> Option<String> + 'r;

/// Offers each string and map key of a spec to `rewrite`, except in references to Secrets.
/// Returns the maps in which two keys became one, with that key.
fn each_text(node: &Node, spec: &mut Value, rewrite: &mut Rewrite<'_>) -> Vec<(Path, String)> {
    fn walk(node: &Node, path: &Path, value: &mut Value, rewrite: &mut Rewrite<'_>, clashes: &mut Vec<(Path, String)>) {
        let item = node.item.as_deref().unwrap_or(node);
        match value {
            _ if node.secret => {}
            Value::String(text) => {
                if let Some(new) = rewrite(node, path, text) {
                    *text = new;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|value| walk(item, path, value, rewrite, clashes)),
            Value::Object(members) if node.r#type == Type::Object => {
                for (name, value) in members {
                    if let Some(member) = node.members.get(name) {
                        walk(member, &path.join(name), value, rewrite, clashes);
                    }
                }
            }
            Value::Object(entries) => {
                for (key, mut value) in std::mem::take(entries) {
                    walk(item, path, &mut value, rewrite, clashes);
                    let key = rewrite(&Node::default(), path, &key).unwrap_or(key);
                    clashes.extend(entries.insert(key.clone(), value).map(|_| (path.clone(), key)));
                }
            }
            _ => {}
        }
    }
    let mut clashes = Vec::new();
    walk(node, &Path::default(), spec, rewrite, &mut clashes);
    clashes
}

impl Expansion {
    /// Makes `found`, which is from AWS, fit to take the place of the spec that is `written`. The declarations stay,
    /// and so does each text that expands to what AWS holds.
    pub fn write_back(&self, kind: &Kind, written: &Value, found: &mut Value) {
        let names = Names::of(written);
        each_text(&kind.spec, found, &mut |node, path, held| {
            let mut texts = self.texts.get(path).into_iter().flatten();
            let same = texts.find(|(_, expanded)| matches(node, &expanded.as_str().into(), &held.into()));
            same.map(|(written, _)| written.clone()).or_else(|| names.escaped(held))
        });
        if let Some(declarations) = written.get(VARIABLES) {
            found[VARIABLES] = declarations.clone();
        }
    }
}

/// `found`, which is from AWS, with whatever would be taken for a variable of the spec that is `written` escaped.
pub(crate) fn escaped(kind: &Kind, written: &Value, mut found: Value) -> Value {
    let names = Names::of(written);
    each_text(&kind.spec, &mut found, &mut |_, _, held| names.escaped(held));
    found
}

/// Whether the resource already holds `value` within `field`, which in `spec` has it put in.
pub(crate) fn is_held(kind: &Kind, spec: &Value, field: &Path, value: &str, observed: &Observation) -> bool {
    let spellings = [value.to_lowercase(), document::within_quotes(value).to_lowercase()];
    let holds = |text: &str| spellings.iter().any(|spelling| text.to_lowercase().contains(spelling));
    if kind.tags.as_ref().is_some_and(|form| form.field == *field) {
        let written = super::tags::read(field.get(spec).unwrap_or(&Value::Null));
        let mut tags = observed.tags.iter().filter(|(key, _)| written.contains_key(*key));
        return tags.any(|(key, held)| holds(key) || holds(held));
    }
    let is_as_written = |held| field.get(spec).is_some_and(|wanted| matches(kind.node(field), wanted, held));
    field.get(&observed.spec).is_some_and(|held| text::any_text(held, &holds) || is_as_written(held))
}

/// A spec as other objects read it: each field that uses variables is as the status shows it, or else is absent.
pub fn expanded_spec(spec: &Value, status: &Value) -> Value {
    let (names, mut expanded) = (Names::of(spec), Map::new());
    for (name, value) in spec.as_object().into_iter().flatten() {
        let is_plain = name == VARIABLES || !names.affect(value);
        let value = if is_plain { Some(value) } else { status[STATUS_EXPANDED].get(name) };
        expanded.extend(value.map(|value| (name.clone(), value.clone())));
    }
    expanded.into()
}
