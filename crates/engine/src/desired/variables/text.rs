//! Finds `$(name)` in text.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::names::VARIABLES;

use crate::interface::object::Object;
use crate::values::text::items;

pub(super) const LONGEST_NAME: usize = 63;
/// The account, region and partition, in this order.
pub(super) const BUILT_IN: [&str; 3] = ["aws.accountID", "aws.region", "aws.partition"];

/// The names that a spec declares.
pub(super) struct Names<'s> {
    own: BTreeSet<&'s str>,
    /// The declarations were left out for their size, so any name may be one.
    are_lost: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece<'t> {
    Text(&'t str),
    Name(&'t str),
}

/// A name in brackets, after one dollar sign or more.
struct Mark<'t> {
    start: usize,
    bracket: usize,
    name: &'t str,
}

impl<'t> Piece<'t> {
    pub fn name(&self) -> Option<&'t str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

impl<'s> Names<'s> {
    pub fn of(spec: &'s Value) -> Self {
        Self { own: items(&spec[VARIABLES]).iter().filter_map(|it| it["name"].as_str()).collect(), are_lost: false }
    }

    pub fn of_object(object: &'s Object) -> Self {
        let are_lost = object.oversized.iter().any(|excess| excess.starts_with("spec.variables "));
        Self { are_lost, ..Self::of(&object.spec) }
    }

    pub fn has_own(&self) -> bool {
        !self.own.is_empty()
    }

    fn declare(&self, name: &str) -> bool {
        self.are_lost || BUILT_IN.contains(&name) || self.own.contains(name)
    }

    /// A spec that declares nothing may be older than variables, so there `$$(` escapes only the built-in names.
    fn marks<'t>(&self, text: &'t str) -> impl Iterator<Item = Mark<'t>> {
        text.match_indices("$(").filter_map(move |(at, _)| {
            let rest = &text[at + 2..];
            let length = rest.bytes().take(LONGEST_NAME).take_while(|byte| is_name_byte(*byte)).count();
            let (name, after) = rest.split_at(length);
            let start = text[..at].trim_end_matches('$').len();
            let counts = length > 0 && after.starts_with(')') && (self.has_own() || self.declare(name));
            counts.then_some(Mark { start, bracket: at + 1, name })
        })
    }

    fn change(&self, text: &str) -> bool {
        self.marks(text).any(|mark| mark.bracket - mark.start > 1 || self.declare(mark.name))
    }

    /// Whether any text in `value` changes when it is expanded.
    pub fn affect(&self, value: &Value) -> bool {
        any_text(value, &|text| self.change(text))
    }

    /// Nothing is returned if `text` stays as it is.
    pub fn pieces<'t>(&self, text: &'t str) -> Option<Vec<Piece<'t>>> {
        if !self.change(text) {
            return None;
        }
        let (mut pieces, mut done) = (Vec::new(), 0);
        for Mark { start, bracket, name } in self.marks(text) {
            let (dollars, end) = (bracket - start, bracket + name.len() + 2);
            pieces.push(Piece::Text(&text[done..start + dollars / 2]));
            pieces.push(match dollars % 2 {
                1 if self.declare(name) => Piece::Name(name),
                odd => Piece::Text(&text[bracket - odd..end]),
            });
            done = end;
        }
        pieces.push(Piece::Text(&text[done..]));
        Some(pieces)
    }

    /// What expands to `text`, unless it does so itself.
    pub fn escaped(&self, text: &str) -> Option<String> {
        if !self.change(text) {
            return None;
        }
        let (mut escaped, mut done) = (String::new(), 0);
        for Mark { start, bracket, .. } in self.marks(text) {
            escaped.extend([&text[done..bracket], &text[start..bracket]]);
            done = bracket;
        }
        Some(escaped + &text[done..])
    }
}

/// Whether `test` holds for any string or key in `value`.
pub(super) fn any_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(members) => members.iter().any(|(key, value)| test(key) || any_text(value, test)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn expanded(names: &Names<'_>, text: &str) -> String {
        let spell = |piece| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Name(name) => format!("<{name}>"),
        };
        names.pieces(text).map_or(text.into(), |pieces| pieces.into_iter().map(spell).collect())
    }

    #[test]
    fn only_declared_names_are_replaced_and_a_spec_without_any_keeps_its_dollars() {
        let (declaring, plain) = (json!({"variables": [{"name": "a"}]}), json!({}));
        // The text, and what it gives in a spec that declares `a` and in one that declares nothing.
        let cases = [
            ("é$(a)$(a)é", "é<a><a>é", "é$(a)$(a)é"),
            ("$(aws.region) $$(aws.region)", "<aws.region> $(aws.region)", "<aws.region> $(aws.region)"),
            ("$$(a) $$(b) $(b)", "$(a) $(b) $(b)", "$$(a) $$(b) $(b)"),
            ("$$$(a) $$$$(a) $$$(b)", "$<a> $$(a) $$(b)", "$$$(a) $$$$(a) $$$(b)"),
            ("$(echo $(a)) $$ ${aws:username}", "$(echo <a>) $$ ${aws:username}", "$(echo $(a)) $$ ${aws:username}"),
            ("$() $(a $(é) $(", "$() $(a $(é) $(", "$() $(a $(é) $("),
        ];
        for (text, if_declared, if_not) in cases {
            for (names, expected) in [(Names::of(&declaring), if_declared), (Names::of(&plain), if_not)] {
                assert_eq!(expanded(&names, text), expected);
                assert_eq!(expanded(&names, &names.escaped(text).unwrap_or(text.into())), text);
            }
        }
    }
}
