//! What `spec.variables` declares.

use std::collections::BTreeSet;

use tack_api::description::{Node, Type};
use tack_api::names::{GROUP, VARIABLES};

use super::text::{LONGEST_NAME, is_name_byte};
use crate::interface::object::{Object, ObjectKey};
use crate::report::Refusal;
use crate::values::text::{items, shortened, text};

/// In one spec.
pub const MOST_VARIABLES: usize = 64;

/// One entry of `spec.variables`.
#[derive(Clone, Debug)]
pub struct Variable<'o> {
    pub name: &'o str,
    pub source: ObjectKey,
    /// A jq filter over the source.
    pub path: &'o str,
}

impl<'o> Variable<'o> {
    /// The object's variables, up to the limit.
    pub fn all_of(object: &'o Object) -> impl Iterator<Item = Self> {
        items(&object.spec[VARIABLES]).iter().take(MOST_VARIABLES).map(|entry| {
            let part = |name: &str| text(&entry["from"]["resource"][name]).to_owned();
            let namespace = Some(part("namespace")).filter(|it| !it.is_empty());
            let namespace = namespace.unwrap_or_else(|| object.metadata.namespace.clone());
            let source = ObjectKey { group: part("group"), kind: part("kind"), namespace, name: part("name") };
            Self { name: text(&entry["name"]), source, path: text(&entry["from"]["path"]) }
        })
    }

    /// Whether the source could be an object of a service. Nothing else is ever read, Secrets least of all.
    pub fn has_valid_source(&self) -> bool {
        let ObjectKey { group, kind, namespace, name } = &self.source;
        let is_word = |word: &str| {
            (1..=LONGEST_NAME).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
        };
        let service = group.strip_suffix(GROUP).and_then(|rest| rest.strip_suffix('.'));
        service.is_some_and(is_word) && is_word(kind) && is_word(namespace) && (1..=253).contains(&name.len())
    }
}

/// The objects that `object` takes values from.
pub(crate) fn sources_of(object: &Object) -> impl Iterator<Item = ObjectKey> {
    Variable::all_of(object).filter(Variable::has_valid_source).map(|variable| variable.source)
}

/// Fails if it cannot be told which texts of the spec use a variable, or which variable.
pub(crate) fn check(object: &Object) -> Result<(), Refusal> {
    if items(&object.spec[VARIABLES]).len() > MOST_VARIABLES {
        return Err(Refusal(format!("spec.{VARIABLES} passes the limit of {MOST_VARIABLES} variables")));
    }
    let mut seen = BTreeSet::new();
    for Variable { name, .. } in Variable::all_of(object) {
        let problem = if !(1..=LONGEST_NAME).contains(&name.len()) || !name.bytes().all(is_name_byte) {
            format!("needs a name of up to {LONGEST_NAME} letters, digits, dots, hyphens and underscores")
        } else if name.starts_with("aws.") {
            "cannot be declared, since names that start with aws. are built in".into()
        } else if !seen.insert(name) {
            "is declared twice".into()
        } else {
            continue;
        };
        return Err(Refusal(format!("spec.{VARIABLES}: variable {:?} {problem}", shortened(name, 80))));
    }
    Ok(())
}

/// The schema of `spec.variables`, which no kind's description holds.
pub fn schema() -> Node {
    let required = || Node { required: true, ..Node::default() };
    let object = |members: Vec<(&str, Node)>| {
        let members = members.into_iter().map(|(name, node)| (name.to_owned(), node)).collect();
        Node { r#type: Type::Object, members, ..required() }
    };
    let names = ["group", "kind", "name"].map(|name| (name, required()));
    let resource = object(names.into_iter().chain([("namespace", Node::default())]).collect());
    let from = object(vec![("resource", resource), ("path", required())]);
    let item = object(vec![("name", required()), ("from", from)]);
    Node { r#type: Type::List, item: Some(Box::new(item)), ..Node::default() }
}
