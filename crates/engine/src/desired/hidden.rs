//! The passwords that a spec holds as plain text.
//!
//! As with Secrets, a placeholder takes the place of each in the desired spec, and is exchanged only when a call is sent.

use serde_json::Value;
use tack_api::description::{Compare, Kind, Node};

use super::secrets::SecretField;
use super::{Desired, Request};
use crate::decide::fields::value_digest;

/// A spec's hidden texts. A placeholder gives only a text's place among them.
pub(crate) struct Hidden(Vec<String>);

fn each_hidden(node: &Node, value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match (value, node.item.as_deref()) {
        (Value::String(text), _) if node.compare == Compare::Hidden && !text.is_empty() => visit(text),
        (Value::Array(items), Some(item)) => items.iter_mut().for_each(|value| each_hidden(item, value, visit)),
        (Value::Object(members), item) => {
            for (name, value) in members {
                item.or(node.members.get(name)).into_iter().for_each(|member| each_hidden(member, value, visit));
            }
        }
        _ => {}
    }
}

fn placeholder(index: usize) -> String {
    format!("(hidden {})", index + 1)
}

impl Hidden {
    pub fn of(kind: &Kind, spec: &Value) -> Self {
        let mut texts = Vec::new();
        if kind.spec.holds_hidden() {
            each_hidden(&kind.spec, &mut spec.clone(), &mut |text| texts.push(std::mem::take(text)));
        }
        Self(texts)
    }

    /// Exchanges the placeholders in `input` for their texts.
    pub fn reveal(&self, input: &mut Value) {
        match input {
            Value::Object(members) => members.values_mut().for_each(|value| self.reveal(value)),
            Value::Array(items) => items.iter_mut().for_each(|value| self.reveal(value)),
            Value::String(text) if text.starts_with("(hidden ") => {
                if let Some(index) = (0..self.0.len()).find(|index| placeholder(*index) == *text) {
                    text.clone_from(&self.0[index]);
                }
            }
            _ => {}
        }
    }

    /// `message` without the texts, which AWS may quote.
    pub fn conceal(&self, message: String) -> String {
        self.0.iter().fold(message, |message, text| message.replace(text, "(secret)"))
    }
}

impl Request<'_> {
    /// Puts placeholders into the desired spec. The digest is of the texts, so that a new one is noticed.
    pub(super) fn hide_passwords(&self, desired: &mut Desired) {
        let kind = self.reconciler.kind;
        for field in kind.fields.iter().filter(|field| kind.node(&field.path).holds_hidden()) {
            let Some(mut value) = desired.given(kind, &field.path).cloned() else { continue };
            let (hidden, digest) = (Hidden::of(kind, &self.resolved.spec), value_digest(kind, field, Some(&value)));
            each_hidden(kind.node(&field.path), &mut value, &mut |text| {
                if let Some(index) = hidden.0.iter().position(|known| known == text) {
                    *text = placeholder(index);
                }
            });
            field.path.set(&mut desired.spec, value.clone());
            desired.secrets.insert(field.path.clone(), SecretField { written: value, digest });
        }
    }
}
