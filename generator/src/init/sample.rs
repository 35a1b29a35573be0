//! Plausible values for a model's members, within the limits and patterns that the model states.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Value, json};

use tack_api::description::Type;

use super::infer::{Slot, slots};
use crate::model::{Shape, ShapeForm};
use crate::resolve::Ty;

const ACCOUNT: &str = "123456789012";
const POLICY: &str = r#"{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "*", "Resource": "*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}]}"#;
/// Required members can form a cycle only in a broken model, but unions can in any.
const DEEPEST: usize = 12;
const LONGEST: usize = 256;
const MOST_ITEMS: usize = 3;

/// What the values are for.
pub struct Sampler<'a> {
    /// The service's part of an ARN.
    pub service: &'a str,
    /// What to call things, as in `example-log-group`.
    pub name: &'a str,
}

impl Sampler<'_> {
    pub fn value(&self, slot: &Slot<'_>) -> Value {
        self.of(&slot.ty, slot.key(), DEEPEST)
    }

    fn of(&self, ty: &Ty<'_>, key: &str, depth: usize) -> Value {
        let Some(shape) = ty.shape().filter(|_| depth > 0 || ty.innermost().members().is_empty()) else {
            return if ty.kind() == Type::List { json!([]) } else { json!({}) };
        };
        let depth = depth.saturating_sub(1);
        let item = || ty.item().map(|item| self.of(&item, key.trim_end_matches('s'), depth));
        match &shape.form {
            ShapeForm::String(values) => values.first().cloned().unwrap_or_else(|| self.text(shape, key)).into(),
            ShapeForm::Boolean => false.into(),
            ShapeForm::Integer | ShapeForm::Long | ShapeForm::Float | ShapeForm::Double => {
                shape.min.unwrap_or(1).max(1).min(shape.max.unwrap_or(i64::MAX)).into()
            }
            ShapeForm::Timestamp => "2040-01-01T00:00:00Z".into(),
            ShapeForm::Blob => "ZXhhbXBsZQ==".into(),
            ShapeForm::Document | ShapeForm::Unsupported => json!({}),
            ShapeForm::List(_) => {
                let least = usize::try_from(shape.min.unwrap_or(1)).unwrap_or(1).clamp(1, MOST_ITEMS);
                item().into_iter().flat_map(|item| std::iter::repeat_n(item, least)).collect()
            }
            ShapeForm::Map { .. } => json!({"example": item()}),
            ShapeForm::Structure(_) | ShapeForm::Union(_) => {
                let (required, optional): (Vec<_>, Vec<_>) =
                    slots(ty).into_iter().partition(|slot| slot.member.required);
                // An empty structure counts as unset, so it gets its simplest member.
                let simplest = optional.into_iter().min_by_key(|slot| slot.ty.innermost().members().len());
                let members = if required.is_empty() { Vec::from_iter(simplest) } else { required };
                members.iter().map(|slot| (slot.key(), self.of(&slot.ty, slot.key(), depth))).collect()
            }
        }
    }

    fn text(&self, shape: &Shape, key: &str) -> String {
        let pattern = shape.pattern.as_deref();
        // A pattern that cannot be compiled here, with Java's classes or look-ahead, forbids nothing.
        let regex = pattern.and_then(|pattern| regex_lite::Regex::new(&format!("^(?:{pattern})$")).ok());
        let least = usize::try_from(shape.min.unwrap_or(0)).unwrap_or(0).min(LONGEST);
        let fits = |text: &String| {
            let is_short_enough =
                shape.max.is_none_or(|max| i64::try_from(text.len()).is_ok_and(|length| length <= max));
            text.len() >= least && is_short_enough && regex.as_ref().is_none_or(|regex| regex.is_match(text))
        };
        let plain = [
            self.name.to_owned(),
            self.name.replace('-', "_"),
            self.name.replace('-', ""),
            "example".into(),
            "Example".into(),
        ];
        let mut candidates = self.by_name(key).into_iter().chain(plain).map(|text| format!("{text:0<least$}"));
        let from_pattern = || {
            let hir = regex_syntax::parse(pattern?).ok()?;
            [1, 8, least].into_iter().map(|repeats| matching(&hir, repeats)).find(fits)
        };
        candidates.find(fits).or_else(from_pattern).unwrap_or_else(|| self.name.to_owned())
    }

    fn by_name(&self, key: &str) -> Option<String> {
        let key = key.to_lowercase();
        let ends = |endings: &[&str]| endings.iter().any(|ending| key.ends_with(ending));
        Some(if ends(&["rolearn", "role"]) {
            format!("arn:aws:iam::{ACCOUNT}:role/example")
        } else if ends(&["bucketarn"]) {
            "arn:aws:s3:::example".into()
        } else if ends(&["arn"]) {
            format!("arn:aws:{}:us-west-2:{ACCOUNT}:example", self.service)
        } else if ends(&["policy", "policydocument", "policyinjson"]) {
            POLICY.into()
        } else if ends(&["body", "json"]) {
            "{}".into()
        } else if ends(&["accountid"]) {
            ACCOUNT.into()
        } else if ends(&["s3uri", "s3path", "location"]) {
            "s3://example/".into()
        } else if ends(&["url", "uri"]) {
            "https://example.com/".into()
        } else if ends(&["email", "emailaddress"]) {
            "someone@example.com".into()
        } else if ends(&["cidr", "cidrblock"]) {
            "10.0.0.0/16".into()
        } else if ends(&["scheduleexpression"]) {
            "rate(1 day)".into()
        } else if ends(&["region"]) {
            "us-west-2".into()
        } else if ends(&["availabilityzone"]) {
            "us-west-2a".into()
        } else if ends(&["subnetid"]) {
            "subnet-0123456789abcdef0".into()
        } else if ends(&["securitygroupid"]) {
            "sg-0123456789abcdef0".into()
        } else if ends(&["vpcid"]) {
            "vpc-0123456789abcdef0".into()
        } else {
            return None;
        })
    }
}

/// A text that the pattern matches, with each repetition taken as near to `repeats` times as it allows.
fn matching(hir: &Hir, repeats: usize) -> String {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |wanted: &char| class.iter().any(|range| (range.start()..=range.end()).contains(wanted));
            "a1A".chars().find(has).or(class.iter().next().map(|range| range.start())).into_iter().collect()
        }
        HirKind::Repetition(repetition) => {
            let wanted = if repetition.min == 0 && repeats == 1 { 0 } else { repeats };
            let times = wanted.max(repetition.min as usize).min(repetition.max.map_or(LONGEST, |max| max as usize));
            matching(&repetition.sub, repeats).repeat(times.min(LONGEST)).chars().take(LONGEST).collect()
        }
        HirKind::Capture(capture) => matching(&capture.sub, repeats),
        HirKind::Concat(parts) => parts.iter().map(|part| matching(part, repeats)).collect(),
        HirKind::Alternation(choices) => choices.first().map(|first| matching(first, repeats)).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_keeps_to_the_models_pattern_and_lengths() {
        let text = |pattern: &str, min, max| {
            let (name, documentation, form) = (String::new(), String::new(), ShapeForm::String(Vec::new()));
            let shape = Shape { name, documentation, form, min, max, pattern: Some(pattern.into()), sensitive: false };
            Sampler { service: "toys", name: "example-toy" }.text(&shape, "name")
        };
        assert_eq!(text("[a-z-]+", None, None), "example-toy");
        assert_eq!(text(r"\w+", None, None), "example_toy");
        assert_eq!(text(".*", Some(13), None), "example-toy00");
        assert_eq!(text(".*", None, Some(8)), "example");
        assert_eq!(text("^t-[0-9]{4}$", None, None), "t-1111");
    }
}
