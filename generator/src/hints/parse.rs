//! Reads a hint file, keeping where each key and value stands.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{Location, Spanned};

use super::format_1::Migration;
use super::{FORMAT, Hints, json_schema, limits, validate};
use crate::diagnostics::{At, Diagnostic, Diagnostics};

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
        let document = Self::read(text).unwrap_or_else(|(document, diagnostic)| {
            diagnostics.push(*diagnostic);
            *document
        });
        let hints = document.root.as_ref().and_then(|_| typed(document.value(), diagnostics));
        (document, hints)
    }

    /// Reads the YAML alone. With a mistake comes a document that has only its text.
    pub fn read(text: &str) -> Result<Self, (Box<Self>, Box<Diagnostic>)> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        match only_document(&text) {
            Ok(root) => Ok(Self { root: Some(root), text }),
            Err((location, message)) => {
                let span = location.map(|location| bytes(&text, &location));
                Err((
                    Box::new(Self { root: None, text }),
                    Box::new(Diagnostic { at: At::root(), span, message, help: None }),
                ))
            }
        }
    }

    pub fn value(&self) -> Value {
        self.root.as_ref().map_or(Value::Null, |root| root.value.plain())
    }

    /// The keys of the mapping at `path`, each with the byte at which it starts.
    pub(super) fn keys(&self, path: &[String]) -> Option<BTreeMap<&String, usize>> {
        let node = path.iter().try_fold(self.root.as_ref()?, |node, segment| Some(node.value.child(segment)?.1))?;
        let Tree::Map(entries) = &node.value else { return None };
        Some(entries.iter().map(|(key, _)| (&key.value, bytes(&self.text, &key.defined).start)).collect())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of what `at` names, or of the nearest thing around it that the file has.
    pub fn span(&self, at: &At) -> Range<usize> {
        let Some(mut node) = self.root.as_ref() else { return 0..0 };
        let (mut name, mut complete) = (None, true);
        for segment in at.segments() {
            let Some((key, value)) = node.value.child(segment) else {
                complete = false;
                break;
            };
            (name, node) = (key.map(|key| &key.defined), value);
        }
        let is_value = matches!(&node.value, Tree::Scalar(value) if !value.is_null()) && !(at.is_key() && complete);
        bytes(&self.text, name.filter(|_| !is_value).unwrap_or(&node.defined))
    }
}

/// Empty documents do not count, as in a manifest.
fn only_document(text: &str) -> Result<Spanned<Tree>, (Option<Location>, String)> {
    let mut options = limits::options();
    options.strict_booleans = true;
    let documents: Vec<Spanned<Tree>> =
        serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| {
            (error.location(), limits::passed(&error).unwrap_or_else(|| format!("this is not valid YAML: {error}")))
        })?;
    let mut documents = documents.into_iter();
    match (documents.next(), documents.next()) {
        (Some(only), None) => Ok(only),
        (_, Some(second)) => {
            Err((Some(second.defined), "a second document starts here, and hints are only one".into()))
        }
        (None, None) => Err((None, "expected a mapping, found nothing".into())),
    }
}

fn bytes(text: &str, location: &Location) -> Range<usize> {
    let span = location.span();
    let byte = |offset: u64| text.floor_char_boundary(offset.try_into().unwrap_or(usize::MAX));
    let offset = span.byte_offset().unwrap_or_else(|| {
        let characters = text.chars().take(span.offset().try_into().unwrap_or(usize::MAX));
        characters.map(|character| character.len_utf8() as u64).sum()
    });
    let (start, end) = (byte(offset), byte(offset.saturating_add(span.byte_len().unwrap_or(span.len()))));
    start..text[start..end].find('\n').map_or(end, |newline| start + newline)
}

fn typed(mut value: Value, diagnostics: &Diagnostics) -> Option<Hints> {
    if !limits::hold(&value, diagnostics) {
        return None;
    }
    if value["format"] == 1 {
        let migration = Migration::of(value);
        if !migration.tasks.is_empty() {
            let help = "`tack-generate migrate` rewrites the file, and says what to write in Rust";
            diagnostics.advise(&At::root().at("format"), "these hints of format 1 need hooks of the new form", help);
            return None;
        }
        value = migration.hints;
    }
    if let Some(format) = value["format"].as_u64().filter(|format| *format != u64::from(FORMAT)) {
        diagnostics.error(
            &At::root().at("format"),
            format!("this release reads hints of format 1 and {FORMAT}, not {format}"),
        );
        return None;
    }
    // Without what is wrong in it, the rest of the file can still be checked against the model in the same run.
    validate::prune(&json_schema(), &mut value, diagnostics);
    Hints::deserialize(value).map_err(|error| diagnostics.error_unless_any(&At::root(), error.to_string())).ok()
}

impl Tree {
    /// A mapping's key and value, or a list's item.
    fn child(&self, segment: &str) -> Option<(Option<&Spanned<String>>, &Spanned<Tree>)> {
        match self {
            Self::Map(entries) => {
                entries.iter().find(|(key, _)| key.value == segment).map(|(key, value)| (Some(key), value))
            }
            Self::List(items) => Some((None, items.get(segment.parse::<usize>().ok()?)?)),
            Self::Scalar(_) => None,
        }
    }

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
