//! Reads back the YAML that `init` wrote, with its order and its choices, and changes it in place.

use serde_json::Value;

use super::{CHOICE, Entry, Map, Yaml};
use crate::diagnostics::At;
use crate::hints::Document;

impl Map {
    /// Comments that mark no choice are dropped.
    pub fn read(text: &str) -> Option<Self> {
        let document = Document::read(text).ok()?;
        match Yaml::read(&document, &At::root(), document.value(), &mut None) {
            Yaml::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn value(&self) -> Value {
        self.0.iter().map(|entry| (entry.key.clone(), entry.value.value())).collect()
    }

    pub fn keys(&self) -> Vec<String> {
        self.0.iter().map(|entry| entry.key.clone()).collect()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Yaml> {
        self.0.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.value)
    }

    /// The mapping under `key`, which takes the place of anything else.
    pub fn map(&mut self, key: &str) -> &mut Self {
        if !matches!(self.get_mut(key), Some(Yaml::Map(_))) {
            self.put(key, Self::default());
        }
        match self.get_mut(key) {
            Some(Yaml::Map(map)) => map,
            _ => unreachable!("a mapping has just been put there"),
        }
    }

    /// The mapping under `key`, or those in the list there.
    pub fn maps(&mut self, key: &str) -> Vec<&mut Self> {
        let items = match self.get_mut(key) {
            Some(Yaml::List(items)) => items.iter_mut().collect(),
            one => Vec::from_iter(one),
        };
        items.into_iter().filter_map(|item| if let Yaml::Map(map) = item { Some(map) } else { None }).collect()
    }

    /// Replaces the value, or adds the entry.
    pub fn put(&mut self, key: &str, value: impl Into<Yaml>) {
        match self.get_mut(key) {
            Some(old) => *old = value.into(),
            None => self.keep(key, value),
        }
    }

    pub fn push(&mut self, key: &str, item: impl Into<Yaml>) {
        match self.get_mut(key) {
            Some(Yaml::List(items)) => items.push(item.into()),
            _ => self.put(key, vec![item.into()]),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Yaml> {
        let index = self.0.iter().position(|entry| entry.key == key)?;
        Some(self.0.remove(index).value)
    }

    /// Gives each entry the key that `new` returns, and removes those for which it returns none.
    pub fn rekey(&mut self, new: impl Fn(&str) -> Option<String>) {
        self.0.retain_mut(|entry| new(&entry.key).map(|key| entry.key = key).is_some());
    }

    /// Keeps those items of the list under `key` that pass, and the entry only if any do.
    pub fn retain(&mut self, key: &str, passes: impl FnMut(&mut Yaml) -> bool) {
        if let Some(Yaml::List(items)) = self.get_mut(key) {
            items.retain_mut(passes);
            if items.is_empty() {
                self.remove(key);
            }
        }
    }

    /// Changes every text that is a value, at any depth. Constants stay.
    pub fn rewrite(&mut self, new: &dyn Fn(&str) -> Option<String>) {
        self.0.iter_mut().filter(|entry| entry.key != "value").for_each(|entry| entry.value.rewrite(new));
    }
}

impl Yaml {
    /// `line` is where the line starts whose comments were taken last, since several keys may share one.
    fn read(document: &Document, at: &At, value: Value, line: &mut Option<usize>) -> Self {
        match value {
            Value::Array(items) => {
                let items = items.into_iter().enumerate();
                Self::List(items.map(|(index, item)| Self::read(document, &at.at(index), item, line)).collect())
            }
            Value::Object(members) => {
                let placed = |(key, value)| (document.span(&at.at(&key).key()).start, key, value);
                let mut members: Vec<(usize, String, _)> = members.into_iter().map(placed).collect();
                members.sort_by_key(|(start, ..)| *start);
                let entry = |(start, key, value): (usize, String, Value)| {
                    let above = document.text()[..start].rsplit_once('\n').map_or("", |(above, _)| above);
                    let is_first = line.replace(above.len()) != Some(above.len());
                    let choices = if is_first { choices_at_end(above) } else { Vec::new() };
                    Entry { value: Self::read(document, &at.at(&key), value, line), key, choices }
                };
                Self::Map(Map(members.into_iter().map(entry).collect()))
            }
            scalar => Self::Scalar(scalar),
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Scalar(value) => value.clone(),
            Self::List(items) => items.iter().map(Self::value).collect(),
            Self::Map(map) => map.value(),
        }
    }

    pub fn rewrite(&mut self, new: &dyn Fn(&str) -> Option<String>) {
        match self {
            Self::Scalar(Value::String(text)) => *text = new(text).unwrap_or_else(|| text.clone()),
            Self::Scalar(_) => {}
            Self::List(items) => items.iter_mut().for_each(|item| item.rewrite(new)),
            Self::Map(map) => map.rewrite(new),
        }
    }
}

fn choices_at_end(text: &str) -> Vec<String> {
    let comments: Vec<_> = text.rsplit('\n').map_while(|line| line.trim_start().strip_prefix("# ")).collect();
    let mut choices = Vec::<String>::new();
    for line in comments.into_iter().rev() {
        match (line.strip_prefix(CHOICE), choices.last_mut()) {
            (Some(start), _) => choices.push(start.trim().into()),
            (None, Some(choice)) => *choice = format!("{choice} {line}"),
            (None, None) => {}
        }
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_read_back_is_written_as_it_was() {
        let mut route = Map::default().with("set", "Update").with("fields", vec!["b", "a"]);
        route.choice("set", "A long reason. ".repeat(12));
        let mut kind = Map::default().with("zone", Map::default().with("x", true)).with("update", vec![route]);
        kind.choice("zone", "One.");
        kind.choice("zone", "Two.");
        let text = Map::default().with("kind", kind).text();
        assert_eq!(Map::read(&text).unwrap().text(), text);
    }
}
