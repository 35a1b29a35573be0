//! Equality by meaning.
//!
//! A value has three forms. The *tidy* form is what AWS is sent: the user's text, with noise removed. The
//! *canonical* form is only compared. And [`matches`] asks whether AWS holds what a spec asks for, which leaves AWS
//! free to fill in whatever the spec does not mention.

pub mod net;
pub mod policy;

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tack_api::description::{Compare, Node, Type};

use crate::report::Refusal;
use crate::values::text::object;

/// The largest policy or configuration document, in bytes. IAM's own largest is 131,072.
pub const LARGEST_DOCUMENT: usize = 256 * 1024;

/// The form that is sent: only known members, none of them null or empty text, and CIDRs and protocols normalised.
pub fn tidy(node: &Node, value: &Value) -> Value {
    match (value, &node.item) {
        _ if node.r#type == Type::Document => value.clone(),
        (Value::Array(items), Some(item)) => {
            items.iter().map(|value| tidy(item, value)).filter(|value| counts(item, value)).collect()
        }
        (Value::Object(entries), Some(item)) => {
            entries.iter().map(|(key, value)| (key.clone(), tidy(item, value))).collect()
        }
        // EC2 returns some plain values wrapped.
        (Value::Object(_), None) if node.r#type != Type::Object => tidy(node, &value["value"]),
        (Value::Object(members), None) => {
            let known = members.iter().filter_map(|(name, value)| Some((name, node.members.get(name)?, value)));
            let tidied = known.map(|(name, member, value)| (name, member, tidy(member, value)));
            let kept = tidied.filter(|(_, member, value)| counts(member, value));
            Value::Object(object(kept.map(|(name, _, value)| (name, value))))
        }
        (Value::String(text), _) if !text.is_empty() => match node.compare {
            Compare::LowerCase => text.to_lowercase().into(),
            Compare::Cidr => net::cidr(text).into(),
            Compare::Protocol => net::protocol_number(text).into(),
            Compare::HttpsUrl if !text.contains("://") => format!("https://{text}").into(),
            _ => value.clone(),
        },
        _ => value.clone(),
    }
}

fn counts(node: &Node, value: &Value) -> bool {
    node.compare != Compare::Never && !value.is_null() && (value != "" || counts_when_empty(node))
}

fn counts_when_empty(node: &Node) -> bool {
    matches!(node.compare, Compare::Presence | Compare::Verbatim)
}

/// The form in which equal means the same. Whatever is empty is null.
pub fn canonical(node: &Node, value: &Value) -> Value {
    let or_null = |value: Value, empty: bool| if empty { Value::Null } else { value };
    match (value, &node.item) {
        _ if matches!(node.compare, Compare::Never | Compare::Unchecked) => Value::Null,
        _ if node.r#type == Type::Document => value.clone(),
        (Value::Array(items), Some(item)) => {
            let mut items: Vec<_> =
                items.iter().map(|value| canonical(item, value)).filter(|it| !it.is_null()).collect();
            if node.compare == Compare::CommaList {
                let texts = items.iter().filter_map(Value::as_str);
                items = texts.flat_map(|text| text.split(',')).map(|part| part.trim().into()).collect();
            } else if node.compare != Compare::Ordered {
                as_set(&mut items);
            }
            let empty = items.is_empty();
            or_null(items.into(), empty)
        }
        (Value::Object(entries), Some(item)) => or_null(
            entries.iter().map(|(key, value)| (key.clone(), canonical(item, value))).collect(),
            entries.is_empty(),
        ),
        (Value::Object(members), None) => {
            let known =
                members.iter().filter_map(|(name, value)| Some((name, canonical(node.members.get(name)?, value))));
            let kept = object(known.filter(|(_, it)| !it.is_null()));
            let empty = kept.is_empty();
            or_null(kept.into(), empty)
        }
        (Value::String(text), _) => canonical_text(node, text),
        (Value::Number(number), _) if node.r#type == Type::Number => number.as_f64().into(),
        _ => value.clone(),
    }
}

fn canonical_text(node: &Node, text: &str) -> Value {
    match node.compare {
        Compare::Presence => true.into(),
        Compare::Verbatim => text.into(),
        _ if text.is_empty() => Value::Null,
        Compare::KmsKey => text.split_once(":key/").map_or(text, |(_, id)| id).into(),
        Compare::IgnoreCase => text.to_lowercase().into(),
        Compare::Policy => policy::canonical(text).unwrap_or_else(|_| text.into()),
        Compare::LooseDocument => {
            document(text).map_or_else(|_| text.into(), |parsed| vec![scalars_as_text(parsed)].into())
        }
        Compare::Document => match document(text) {
            Ok(Value::Object(members)) if members.is_empty() => Value::Null,
            // In a list of one, so that a document that is a string differs from text that does not parse.
            Ok(parsed) => vec![parsed].into(),
            Err(_) => text.into(),
        },
        _ if node.r#type == Type::Timestamp => {
            text.parse().map_or_else(|_| text.into(), |at: Timestamp| at.as_second().into())
        }
        _ => tidy(node, &text.into()),
    }
}

pub(crate) fn scalars_as_text(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(scalars_as_text).collect(),
        Value::Object(members) => {
            let set = members.into_iter().filter(|(_, value)| !value.is_null());
            set.map(|(name, value)| (name, scalars_as_text(value))).collect()
        }
        scalar => crate::values::text::plain(&scalar).into(),
    }
}

/// Sorts a list and drops repeats.
pub(crate) fn as_set(items: &mut Vec<Value>) {
    items.sort_by(order);
    items.dedup();
}

/// A total order on JSON. It is arbitrary but stable, and needs no allocation.
pub(crate) fn order(left: &Value, right: &Value) -> std::cmp::Ordering {
    let rank = |value: &Value| match value {
        Value::Null => 0,
        Value::Bool(flag) => 1 + u8::from(*flag),
        Value::Number(_) => 3,
        Value::String(_) => 4,
        Value::Array(_) => 5,
        Value::Object(_) => 6,
    };
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => {
            left.as_f64().unwrap_or_default().total_cmp(&right.as_f64().unwrap_or_default())
        }
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Array(left), Value::Array(right)) => {
            let mut pairs = left.iter().zip(right).map(|(left, right)| order(left, right));
            pairs.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
        }
        (Value::Object(left), Value::Object(right)) => {
            let mut pairs =
                left.iter().zip(right).map(|(left, right)| left.0.cmp(right.0).then_with(|| order(left.1, right.1)));
            pairs.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
        }
        _ => rank(left).cmp(&rank(right)),
    }
}

/// Whether a value says nothing: absent, or text, a list or a map with nothing in it.
pub fn is_empty(node: &Node, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(_) | Value::Number(_) => false,
        Value::String(text) if node.compare != Compare::Document => text.is_empty() && !counts_when_empty(node),
        Value::Array(items) => items.iter().all(|item| is_empty(node.item.as_deref().unwrap_or(node), item)),
        _ => canonical(node, value).is_null(),
    }
}

/// Whether AWS, holding `have`, holds what `want` asks for. An empty `want` asks for nothing to be there.
pub fn matches(node: &Node, want: &Value, have: &Value) -> bool {
    holds(node, want, have, Reading { trusting: true, exact: false })
}

/// Like [`matches`], but a value that AWS shows only in part, or under another name, does not count.
pub(crate) fn surely_matches(node: &Node, want: &Value, have: &Value) -> bool {
    holds(node, want, have, Reading { trusting: false, exact: false })
}

/// Whether `have` is what AWS could show for `want`, where that cannot be told for certain.
fn may_stand_for(node: &Node, want: &str, have: &str) -> bool {
    match node.compare {
        Compare::Url => crate::report::redacted(want) == have,
        Compare::KmsKey => have.contains(":key/") && (want.starts_with("alias/") || want.contains(":alias/")),
        _ => false,
    }
}

/// How closely AWS's value is looked at.
#[derive(Clone, Copy)]
struct Reading {
    /// A value that AWS shows only in part, or under another name, counts.
    trusting: bool,
    /// A member that the spec leaves out must be absent, unless AWS fills it in.
    exact: bool,
}

fn has_filled_member(node: &Node) -> bool {
    matches!(node.compare, Compare::Filled | Compare::Hidden)
        || node.members.values().chain(node.item.as_deref()).any(has_filled_member)
}

fn holds(node: &Node, want: &Value, have: &Value, reading: Reading) -> bool {
    if want == have || node.compare == Compare::Unchecked {
        return true;
    }
    if is_empty(node, want) {
        return is_empty(node, have);
    }
    let (trusting, exact) = (reading.trusting, reading.exact || node.compare == Compare::Exact);
    let within = |node, want, have| holds(node, want, have, Reading { trusting, exact });
    match (want, node.item.as_deref()) {
        _ if node.compare == Compare::Hidden => trusting,
        (Value::String(want), _) if trusting && have.as_str().is_some_and(|have| may_stand_for(node, want, have)) => {
            true
        }
        _ if node.compare == Compare::CommaList
            || node.r#type == Type::Document
            || node.compare == Compare::Exact && !has_filled_member(node) =>
        {
            canonical(node, want) == canonical(node, have)
        }
        (Value::Object(_), None) => node.members.iter().all(|(name, member)| {
            let is_free = !exact || matches!(member.compare, Compare::Filled | Compare::Never);
            want[name].is_null() && is_free || within(member, &want[name], &have[name])
        }),
        (Value::Object(entries), Some(item)) => {
            have.as_object().is_some_and(|held| held.keys().eq(entries.keys()))
                && entries.iter().all(|(key, want)| within(item, want, &have[key]))
        }
        (Value::Array(wanted), Some(item)) if item.r#type == Type::Object => {
            let held = crate::values::text::items(have);
            if node.compare == Compare::Ordered {
                return wanted.len() == held.len()
                    && wanted.iter().zip(held).all(|(want, have)| within(item, want, have));
            }
            wanted.iter().all(|want| held.iter().any(|have| within(item, want, have)))
                && held.iter().all(|have| wanted.iter().any(|want| within(item, want, have)))
        }
        // AWS leaves out many a false and zero.
        _ if have.is_null() => want == false || want == 0,
        _ => canonical(node, want) == canonical(node, have),
    }
}

pub(crate) fn document(text: &str) -> Result<Value, Refusal> {
    if text.len() > LARGEST_DOCUMENT {
        return Err(Refusal(format!("is larger than {LARGEST_DOCUMENT} bytes")));
    }
    serde_json::from_str(text).or_else(|_| serde_saphyr::from_str(text)).map_err(|error| {
        Refusal(format!("is neither JSON nor YAML: {}", error.to_string().lines().next().unwrap_or_default()))
    })
}

/// Why a policy or document somewhere in `value` cannot be read, if one cannot.
pub(crate) fn malformed(node: &Node, value: &Value) -> Option<Refusal> {
    match (value, node.item.as_deref()) {
        (Value::String(text), _) if text.is_empty() => None,
        (Value::String(text), _) if node.compare == Compare::Policy => policy::canonical(text).err(),
        (Value::String(text), _) if matches!(node.compare, Compare::Document | Compare::LooseDocument) => {
            document(text).err()
        }
        (Value::Array(items), Some(item)) => items.iter().find_map(|value| malformed(item, value)),
        (Value::Object(entries), item) => entries.iter().find_map(|(name, value)| {
            Some(Refusal(format!("at `{name}` {}", malformed(item.or(node.members.get(name))?, value)?)))
        }),
        _ => None,
    }
}
