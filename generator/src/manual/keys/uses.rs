//! Finds the smallest use of each key in hint files, and cuts it out as an example.

use std::collections::BTreeMap;

use serde_json::Value;

use super::schema::{self, KIND, SERVICE, Schema};
use crate::init::yaml::{Map, Yaml, comment};

/// A mapping of up to this [`size`] is shown whole. Of a larger one, only the key at hand and the required ones are.
const SMALL: usize = 120;
/// A value above this size is cut down to one entry, with its required keys.
const LARGE: usize = 600;

pub enum Origin {
    Service(String),
    /// The file of examples for keys that no service uses.
    MadeUp,
}

/// One step from a file's root towards a key.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key { section: &'a str, mapping: &'a Value, key: &'a str },
    Entry(&'a str),
    Item,
}

struct Use<'a> {
    /// The least is the best: real, not empty, and small.
    rank: (bool, bool, usize),
    origin: &'a Origin,
    steps: Vec<Step<'a>>,
}

pub struct Uses<'a> {
    schema: &'a Schema<'a>,
    /// By section, and by key or named value.
    best: BTreeMap<(&'a str, &'a str), Use<'a>>,
}

/// About as many characters as the value takes.
fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 2,
        Value::Array(items) => items.iter().map(size).sum::<usize>() + 2,
        Value::Object(members) => members.iter().map(|(key, it)| key.len() + 2 + size(it)).sum::<usize>() + 2,
        _ => 4,
    }
}

/// Such a value is valid, but shows nothing of what its key is for.
fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty() || text == ".",
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(members) => members.values().all(is_empty),
        _ => false,
    }
}

/// The keys of a service and of a kind stand on their own, so their neighbours are never shown.
fn is_outline(section: &str) -> bool {
    [SERVICE, KIND].contains(&section)
}

impl<'a> Uses<'a> {
    pub fn in_files(schema: &'a Schema<'a>, files: &'a [(Origin, Value)]) -> Self {
        let mut uses = Self { schema, best: BTreeMap::new() };
        for (origin, hints) in files {
            uses.visit_section(origin, SERVICE, hints, &mut Vec::new());
        }
        uses
    }

    fn visit_section(&mut self, origin: &'a Origin, section: &'a str, mapping: &'a Value, steps: &mut Vec<Step<'a>>) {
        if let Some(name) = mapping.as_str() {
            self.offer(origin, (section, name), steps);
        }
        for (key, value) in mapping.as_object().into_iter().flatten() {
            if let Some(member) = self.schema.definition(section)["properties"].get(key) {
                steps.push(Step::Key { section, mapping, key });
                self.offer(origin, (section, key), steps);
                self.visit(origin, member, value, steps);
                steps.pop();
            }
        }
    }

    fn visit(&mut self, origin: &'a Origin, member: &'a Value, value: &'a Value, steps: &mut Vec<Step<'a>>) {
        for (section, form) in self.schema.forms(member) {
            if let Some(section) = section {
                self.visit_section(origin, section, value, steps);
                continue;
            }
            let items = value.as_array().into_iter().flatten().map(|item| (Step::Item, "items", item));
            let entries = value.as_object().into_iter().flatten();
            for (step, part, inner) in
                items.chain(entries.map(|(key, it)| (Step::Entry(key), "additionalProperties", it)))
            {
                steps.push(step);
                self.visit(origin, &form[part], inner, steps);
                steps.pop();
            }
        }
    }

    fn offer(&mut self, origin: &'a Origin, entry: (&'a str, &'a str), steps: &[Step<'a>]) {
        let Some(&Step::Key { section, mapping, key }) = steps.last() else { return };
        let shown = if is_outline(section) { &mapping[key] } else { mapping };
        let rank = (matches!(origin, Origin::MadeUp), is_empty(&mapping[key]), size(shown) + 10 * steps.len());
        if self.best.get(&entry).is_none_or(|best| rank < best.rank) {
            self.best.insert(entry, Use { rank, origin, steps: steps.to_vec() });
        }
    }

    /// YAML that leads from the service or the kind down to the key, with a comment that says where it is from.
    pub fn example(&self, section: &str, key: &str) -> Option<String> {
        let Use { origin, steps, .. } = self.best.iter().find(|(entry, _)| **entry == (section, key))?.1;
        let (kind, steps) = match &steps[..] {
            [_, Step::Entry(kind), rest @ ..] if matches!(rest, [Step::Key { section: KIND, .. }, ..]) => {
                (Some(kind), rest)
            }
            all => (None, all),
        };
        let caption = match (origin, kind) {
            (Origin::Service(service), Some(kind)) => format!("In the kind {kind} of {service}"),
            (Origin::Service(service), None) => format!("In the service {service}"),
            (Origin::MadeUp, Some(_)) => "In a kind (made up)".into(),
            (Origin::MadeUp, None) => "In a service (made up)".into(),
        };
        let excerpt = steps.iter().rev().fold(None, |inner, step| Some(self.around(inner, *step)));
        let Some(Yaml::Map(excerpt)) = excerpt else { return None };
        Some(comment(&caption, 0) + &excerpt.text())
    }

    /// What holds `inner`. Without that, the step is the last, and its value is shown.
    fn around(&self, mut inner: Option<Yaml>, step: Step<'a>) -> Yaml {
        let mut map = Map::default();
        match step {
            Step::Item => return Yaml::List(Vec::from_iter(inner)),
            Step::Entry(key) => inner.into_iter().for_each(|inner| map.keep(key, inner)),
            Step::Key { section, mapping, key } => {
                let (definition, is_whole) =
                    (self.schema.definition(section), inner.is_none() && size(mapping) <= SMALL);
                for (name, member) in schema::entries(definition) {
                    let Some(value) = mapping.get(name) else { continue };
                    let written = || self.written(member, value, size(value) > LARGE);
                    if name == key {
                        map.keep(name, inner.take().unwrap_or_else(written));
                    } else if !is_outline(section) && (is_whole || schema::required(definition).any(|it| it == name)) {
                        map.keep(name, written());
                    }
                }
            }
        }
        map.into()
    }

    /// A value with its required keys first.
    fn written(&self, member: &'a Value, value: &Value, cut_down: bool) -> Yaml {
        let forms = self.schema.forms(member);
        let part = |name: &str| forms.iter().find_map(|(_, form)| form.get(name)).unwrap_or(&Value::Null);
        let members = match value {
            Value::Array(items) => {
                return Yaml::List(items.iter().map(|item| self.written(part("items"), item, false)).collect());
            }
            Value::Object(members) => members,
            scalar => return scalar.clone().into(),
        };
        let has_all = |form: &&Value| members.keys().all(|key| form["properties"].get(key).is_some());
        let (mut members, mut map) = (Vec::from_iter(members), Map::default());
        if let Some(definition) = forms.iter().map(|(_, form)| *form).find(has_all) {
            members.sort_by_key(|(key, _)| schema::rank(definition, key));
            members.retain(|(key, _)| !cut_down || schema::required(definition).any(|it| it == *key));
            members.iter().for_each(|(key, it)| map.keep(key, self.written(&definition["properties"][key], it, false)));
        } else {
            if cut_down {
                members = Vec::from_iter(members.into_iter().min_by_key(|(_, it)| size(it)));
            }
            members
                .iter()
                .for_each(|(key, it)| map.keep(key, self.written(part("additionalProperties"), it, cut_down)));
        }
        map.into()
    }
}
