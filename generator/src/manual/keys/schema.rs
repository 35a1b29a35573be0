//! The JSON Schema of the hints, as sections: each is a mapping with fixed keys, or a choice of named values.

use std::collections::BTreeMap;

use serde_json::Value;

/// The section of the whole file.
pub const SERVICE: &str = "";
pub const KIND: &str = "KindHints";
/// The values of a pattern. It is the one definition that contains itself.
pub const ALLOWED: &str = "Allowed";

pub struct Schema<'s> {
    root: &'s Value,
    /// By the section that they hold.
    holders: BTreeMap<&'s str, Vec<Holder<'s>>>,
}

/// A key whose value is, or contains, another section.
pub struct Holder<'s> {
    pub section: &'s str,
    pub key: &'s str,
    /// The lists and maps in between, as in `[]` or `.<name>`.
    pub steps: String,
}

/// The definition that `schema` refers to.
pub fn named(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

pub fn required(definition: &Value) -> impl Iterator<Item = &str> {
    definition["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// A section's named values, or its keys with the required ones first.
pub fn entries(definition: &Value) -> Vec<(&str, &Value)> {
    let keys = definition["properties"].as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
    let values =
        definition["oneOf"].as_array().into_iter().flatten().filter_map(|it| Some((it["const"].as_str()?, it)));
    let mut entries: Vec<_> = keys.chain(values).collect();
    entries.sort_by_key(|(key, _)| (rank(definition, key), *key));
    entries
}

/// Sorts the required keys first, in the order of their declaration.
pub fn rank(definition: &Value, key: &str) -> usize {
    required(definition).position(|it| it == key).unwrap_or(usize::MAX)
}

impl<'s> Schema<'s> {
    pub fn new(root: &'s Value) -> Self {
        let mut schema = Self { root, holders: BTreeMap::new() };
        for section in schema.sections() {
            for (key, member) in entries(schema.definition(section)) {
                for (held, steps) in schema.within(member) {
                    schema.holders.entry(held).or_default().push(Holder { section, key, steps });
                }
            }
        }
        schema
    }

    pub fn definition(&self, name: &str) -> &'s Value {
        if name == SERVICE { self.root } else { &self.root["$defs"][name] }
    }

    pub fn is_section(&self, name: &str) -> bool {
        let definition = self.definition(name);
        definition["properties"].is_object() || definition["oneOf"].is_array()
    }

    pub fn title<'n>(&'n self, section: &'n str) -> &'n str {
        match section {
            // These are the engine's own types, which know nothing of the manual.
            "Compare" => "A comparison",
            "Direction" => "A direction",
            "Transform" => "A part to take",
            _ => self.definition(section)["title"].as_str().unwrap_or(section),
        }
    }

    pub fn holders(&self, section: &str) -> &[Holder<'s>] {
        self.holders.get(section).map(Vec::as_slice).unwrap_or_default()
    }

    /// Each section comes after the first that holds it.
    pub fn sections(&self) -> Vec<&'s str> {
        let (mut sections, mut unvisited) = (Vec::new(), vec![SERVICE]);
        while let Some(section) = unvisited.pop() {
            if !sections.contains(&section) {
                sections.push(section);
                let held = entries(self.definition(section)).into_iter().flat_map(|(_, member)| self.within(member));
                unvisited.extend(held.map(|(held, _)| held).rev());
            }
        }
        sections
    }

    /// The forms that a value may have, each with its name if it is a section.
    pub fn forms(&self, schema: &'s Value) -> Vec<(Option<&'s str>, &'s Value)> {
        match (named(schema), schema["anyOf"].as_array()) {
            (Some(ALLOWED), _) => Vec::new(),
            (Some(name), _) if self.is_section(name) => vec![(Some(name), self.definition(name))],
            (Some(name), _) => self.forms(self.definition(name)),
            (None, Some(choices)) => choices.iter().flat_map(|choice| self.forms(choice)).collect(),
            (None, None) => Vec::from_iter(schema.is_object().then_some((None, schema))),
        }
    }

    /// The nearest sections in a value, each with the steps that lead to it.
    fn within(&self, schema: &'s Value) -> Vec<(&'s str, String)> {
        let mut found = Vec::new();
        for (name, form) in self.forms(schema) {
            found.extend(name.map(|name| (name, String::new())));
            for (part, step) in [("items", "[]"), ("additionalProperties", ".<name>")] {
                found.extend(self.within(&form[part]).into_iter().map(|(name, rest)| (name, format!("{step}{rest}"))));
            }
        }
        found
    }
}
