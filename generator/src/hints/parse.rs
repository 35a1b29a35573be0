//! Reads a hint file, keeping where each key and value stands.

use std::fmt;
use std::ops::Range;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{Location, Spanned};

use super::{FORMAT, Hints, json_schema, validate};
use crate::diagnostics::{At, Diagnostic, Diagnostics};

/// The most bytes in a hint file. EC2's has about 40,000.
pub const LARGEST_HINTS: usize = 1024 * 1024;

/// A hint file's text, and the places in it.
pub struct Document {
    text: String,
    root: Option<Spanned<Tree>>,
}

enum Tree {
    Scalar(Value),
    List(Vec<Spanned<Tree>>),
    Map(Vec<(Spanned<String>, Spanned<Tree>)>),
}

impl Document {
    /// The document, and its hints if they have the right shape. Every mistake goes to `diagnostics`.
    pub fn parse(text: &str, diagnostics: &Diagnostics) -> (Self, Option<Hints>) {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        if text.len() > LARGEST_HINTS {
            diagnostics.error(&At::root(), format!("the hints are larger than {LARGEST_HINTS} bytes"));
            return (Self { text: String::new(), root: None }, None);
        }
        let mut options = serde_saphyr::Options::default();
        options.strict_booleans = true;
        let root = serde_saphyr::from_str_with_options::<Spanned<Tree>>(&text, options).map_err(|error| {
            let span = error.location().map(|location| bytes(&text, &location));
            let message = error.without_snippet().to_string();
            diagnostics.push(Diagnostic {
                at: At::root(),
                span,
                message: format!("this is not valid YAML: {message}"),
                help: None,
            });
        });
        let document = Self { root: root.ok(), text };
        let hints = document.root.as_ref().and_then(|root| typed(&root.value.plain(), diagnostics));
        (document, hints)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of what `at` names, or of the nearest thing around it that the file has.
    pub fn span(&self, at: &At) -> Range<usize> {
        let Some(mut node) = self.root.as_ref() else { return 0..0 };
        let (mut name, mut complete) = (None, true);
        for segment in at.segments() {
            let inner = match &node.value {
                Tree::Map(entries) => {
                    entries.iter().find(|(key, _)| key.value == *segment).map(|(key, value)| (Some(key), value))
                }
                Tree::List(items) => {
                    segment.parse().ok().and_then(|index: usize| items.get(index)).map(|item| (None, item))
                }
                Tree::Scalar(_) => None,
            };
            let Some((key, value)) = inner else {
                complete = false;
                break;
            };
            (name, node) = (key.map(|key| &key.defined), value);
        }
        let is_value = matches!(&node.value, Tree::Scalar(value) if !value.is_null()) && !(at.is_key() && complete);
        bytes(&self.text, name.filter(|_| !is_value).unwrap_or(&node.defined))
    }
}

fn bytes(text: &str, location: &Location) -> Range<usize> {
    let span = location.span();
    let byte = |characters: u64| {
        text.char_indices().nth(characters.try_into().unwrap_or(usize::MAX)).map_or(text.len(), |(at, _)| at)
    };
    let (start, end) = (byte(span.offset()), byte(span.offset().saturating_add(span.len())));
    start..text[start..end].find('\n').map_or(end, |newline| start + newline)
}

fn typed(value: &Value, diagnostics: &Diagnostics) -> Option<Hints> {
    if let Some(format) = value["format"].as_u64().filter(|format| *format != u64::from(FORMAT)) {
        diagnostics
            .error(&At::root().at("format"), format!("this release reads hints of format {FORMAT}, not {format}"));
        return None;
    }
    // Without what is wrong in it, the rest of the file can still be checked against the model in the same run.
    let mut value = value.clone();
    validate::prune(&json_schema(), &mut value, diagnostics);
    Hints::deserialize(value).map_err(|error| diagnostics.error_unless_any(&At::root(), error.to_string())).ok()
}

impl Tree {
    fn plain(&self) -> Value {
        match self {
            Self::Scalar(value) => value.clone(),
            Self::List(items) => items.iter().map(|item| item.value.plain()).collect(),
            Self::Map(entries) => entries.iter().map(|(key, value)| (key.value.clone(), value.value.plain())).collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<Tree, E> { Ok(Tree::Scalar(value.into())) })*
    };
}

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E: de::Error>(self) -> Result<Tree, E> {
        Ok(Tree::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Tree, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tree, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Tree::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Tree, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Tree::Map)
    }
}
