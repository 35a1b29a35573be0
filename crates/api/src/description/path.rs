//! Dotted paths into JSON values.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A dotted path such as `attachments.vpcID`. Reading steps through every item of each list on the way.
/// In writing, the segment `0` stands for a list's only item.
#[derive(Clone, Debug, Default, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(transparent)]
pub struct Path(String);

/// A value that a path reached, with the innermost list item that it lies in.
#[derive(Clone, Copy, Debug)]
pub struct Found<'v> {
    pub item: &'v Value,
    pub value: &'v Value,
}

impl Path {
    pub fn new(dotted: impl Into<String>) -> Self {
        Self(dotted.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split('.').filter(|segment| !segment.is_empty())
    }

    /// The last segment.
    pub fn name(&self) -> &str {
        self.segments().next_back().unwrap_or_default()
    }

    pub fn parent(&self) -> Path {
        Path::new(self.0.trim_end_matches('.').rsplit_once('.').map_or("", |(parent, _)| parent))
    }

    pub fn join(&self, rest: &str) -> Path {
        let dot = if self.is_empty() || rest.is_empty() { "" } else { "." };
        Path(format!("{self}{dot}{rest}"))
    }

    /// What remains after `ancestor`, if this path is that one or lies beneath it.
    pub fn below(&self, ancestor: &Path) -> Option<Path> {
        let rest = self.0.strip_prefix(ancestor.as_str())?;
        if rest.is_empty() || ancestor.is_empty() {
            Some(Path::new(rest))
        } else {
            rest.strip_prefix('.').map(Path::new)
        }
    }

    /// The value at this path, without entering lists. Null counts as absent.
    pub fn get<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.segments().try_fold(root, |value, segment| value.get(segment)).filter(|value| !value.is_null())
    }

    /// Every value at this path, lists flattened.
    pub fn all<'v>(&self, root: &'v Value) -> Vec<Found<'v>> {
        fn walk<'v, 's>(at: Found<'v>, mut rest: impl Iterator<Item = &'s str> + Clone, found: &mut Vec<Found<'v>>) {
            match at.value {
                Value::Null => {}
                Value::Array(items) => {
                    items.iter().for_each(|item| walk(Found { item, value: item }, rest.clone(), found))
                }
                value => match rest.next().map(|segment| value.get(segment)) {
                    None => found.push(at),
                    Some(Some(value)) => walk(Found { item: at.item, value }, rest, found),
                    Some(None) => {}
                },
            }
        }
        let mut found = Vec::new();
        walk(Found { item: root, value: root }, self.segments(), &mut found);
        found
    }

    /// Every string at this path.
    pub fn texts<'v>(&self, root: &'v Value) -> impl Iterator<Item = &'v str> + use<'v> {
        self.all(root).into_iter().filter_map(|found| found.value.as_str())
    }

    /// Calls `visit` on every object at this path, through lists.
    pub fn each_object(&self, root: &mut Value, visit: &mut dyn FnMut(&mut Map<String, Value>)) {
        fn walk<'s>(
            value: &mut Value,
            mut rest: impl Iterator<Item = &'s str> + Clone,
            visit: &mut dyn FnMut(&mut Map<String, Value>),
        ) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|item| walk(item, rest.clone(), visit)),
                Value::Object(object) => match rest.next() {
                    None => visit(object),
                    Some(segment) => {
                        object.get_mut(segment).into_iter().for_each(|inner| walk(inner, rest.clone(), visit))
                    }
                },
                _ => {}
            }
        }
        walk(root, self.segments(), visit);
    }

    /// Stores `value`, making whatever objects and lists lead to it.
    pub fn set(&self, root: &mut Value, value: Value) {
        let mut place = root;
        for segment in self.segments() {
            place = if segment == "0" {
                if place.get(0).is_none() {
                    *place = Value::Array(vec![Value::Null]);
                }
                &mut place[0]
            } else {
                if !place.is_object() {
                    *place = Value::Object(Map::new());
                }
                &mut place[segment]
            };
        }
        *place = value;
    }

    /// Takes the value at this path out, without entering lists.
    pub fn take(&self, root: &mut Value) -> Option<Value> {
        if self.name().is_empty() {
            return Some(root.take());
        }
        let parent = self.parent().segments().try_fold(root, |value, segment| value.get_mut(segment))?;
        parent.as_object_mut()?.remove(self.name())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<&str> for Path {
    fn from(dotted: &str) -> Self {
        Self::new(dotted)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reading_steps_through_lists_and_keeps_the_innermost_item() {
        let tables = json!({"tables": [{"links": [{"id": "a", "n": 1}, {"n": 2}]}, {"links": [{"id": "b", "n": 3}]}]});
        let found = Path::from("tables.links.id").all(&tables);
        let pairs: Vec<_> = found.iter().map(|found| (found.value, &found.item["n"])).collect();
        assert_eq!(pairs, [(&json!("a"), &json!(1)), (&json!("b"), &json!(3))]);
    }

    #[test]
    fn writing_makes_objects_and_single_item_lists() {
        let mut input = Value::Null;
        Path::from("specs.0.id").set(&mut input, json!("i-1"));
        Path::from("specs.0.credits").set(&mut input, json!("standard"));
        assert_eq!(input, json!({"specs": [{"id": "i-1", "credits": "standard"}]}));
    }

    #[test]
    fn a_longer_name_is_not_below_a_shorter_one() {
        assert_eq!(Path::from("tags.key").below(&"tags".into()), Some("key".into()));
        assert_eq!(Path::from("tagsAll").below(&"tags".into()), None);
    }
}
