//! Parsers for the values of flags. An error says what is wrong; the caller names the flag.

use std::collections::BTreeMap;
use std::time::Duration;

use tack_api::description::Service;

use crate::kubernetes::names::is_dns_label;

/// What is wrong with the value of a flag or an annotation.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadValue(pub String);

/// A boolean as Go spells it.
pub fn boolean(text: &str) -> Result<bool, BadValue> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err(BadValue(format!("{text:?} is neither true nor false"))),
    }
}

/// Whether `text` is the second of two words.
pub fn either(text: &str, first: &str, second: &str) -> Result<bool, BadValue> {
    (text == first || text == second)
        .then_some(text == second)
        .ok_or_else(|| BadValue(format!("{text:?} is neither {first} nor {second}")))
}

pub fn number(text: &str, least: u32) -> Result<u32, BadValue> {
    let parsed = text.parse().ok().filter(|number| *number >= least);
    parsed.ok_or_else(|| BadValue(format!("{text:?} is not a whole number from {least} to {}", u32::MAX)))
}

pub fn go_duration(text: &str) -> Result<Duration, BadValue> {
    // The parser slices by byte and multiplies without a check, so it gets only ASCII and short numbers.
    let ascii = text.replace(['µ', 'μ'], "u");
    let is_short = ascii.len() <= 32 && ascii.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() <= 6);
    let nanoseconds = (ascii.is_ascii() && is_short).then(|| go_parse_duration::parse_duration(&ascii).ok()).flatten();
    let duration = nanoseconds.and_then(|count| u64::try_from(count).ok()).map(Duration::from_nanos);
    duration.ok_or_else(|| BadValue(format!("{text:?} is not a duration such as 60s or 1m30s")))
}

/// The entries of a comma-separated list, without empty ones.
pub fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// A comma-separated list without blanks or repeats.
pub fn distinct(text: &str, check: impl Fn(&str) -> Result<String, BadValue>) -> Result<Vec<String>, BadValue> {
    let mut items = Vec::new();
    for entry in text.split(',') {
        let item = check(entry.trim())?;
        if items.contains(&item) {
            return Err(BadValue(format!("{item:?} is listed twice")));
        }
        items.push(item);
    }
    Ok(items)
}

pub fn namespace(text: &str) -> Result<String, BadValue> {
    is_dns_label(text).then(|| text.to_owned()).ok_or_else(|| BadValue(format!("{text:?} is not a namespace name")))
}

/// The region becomes part of a host name, so nothing but a label will do.
pub fn region(text: &str) -> Result<String, BadValue> {
    is_dns_label(text)
        .then(|| text.to_owned())
        .ok_or_else(|| BadValue(format!("{text:?} is not a region name such as us-west-2")))
}

pub fn endpoint(text: &str, allow_http: bool) -> Result<String, BadValue> {
    let uri = text.parse::<http::Uri>().ok().filter(|uri| uri.host().is_some_and(|host| !host.is_empty()));
    match uri.as_ref().and_then(http::Uri::scheme_str) {
        Some("https") => Ok(text.to_owned()),
        Some("http") if allow_http => Ok(text.to_owned()),
        Some("http") => {
            Err(BadValue(format!("endpoint {text:?} must use https, unless --allow-unsafe-aws-endpoint-urls is set")))
        }
        _ => Err(BadValue(format!("endpoint {text:?} is not an https:// URL"))),
    }
}

/// `host:port` or `:port`, or `0` for none.
pub fn address(text: &str) -> Result<Option<String>, BadValue> {
    match text.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
        Some(("", port)) => Ok(Some(format!("0.0.0.0:{port}"))),
        Some(_) => Ok(Some(text.to_owned())),
        None if text == "0" => Ok(None),
        None => Err(BadValue(format!("{text:?} is not an address such as 0.0.0.0:8080"))),
    }
}

/// It is part of a tag value, in which `/` separates it from the namespace.
pub fn cluster_id(text: &str) -> Result<String, BadValue> {
    let is_valid = text.len() <= 100 && text.chars().all(|c| c.is_ascii_alphanumeric() || "._:+=@-".contains(c));
    is_valid
        .then(|| text.to_owned())
        .ok_or_else(|| BadValue(format!("{text:?} must be at most 100 letters, digits or ._:+=@-")))
}

pub fn kind(text: &str, service: &Service) -> Result<String, BadValue> {
    let kinds: Vec<_> = service.kinds.iter().map(|kind| kind.kind.as_str()).collect();
    kinds
        .contains(&text)
        .then(|| text.to_owned())
        .ok_or_else(|| BadValue(format!("{text:?} is not one of {}", kinds.join(", "))))
}

/// ACK's charts name every kind of ACK's, and a controller must start when only its image is swapped.
pub fn kind_or_acks(text: &str, service: &Service) -> Result<String, BadValue> {
    if service.ack_only_kinds.iter().any(|known| known == text) { Ok(text.into()) } else { kind(text, service) }
}

/// `Kind=N` entries.
pub fn per_kind(texts: &[String], service: &Service) -> Result<BTreeMap<String, u32>, BadValue> {
    let parse = |entry| pair(entry).and_then(|(name, count)| Ok((kind_or_acks(name, service)?, number(count, 1)?)));
    texts.iter().flat_map(|text| entries(text)).map(parse).collect()
}

pub fn tags(texts: &[String]) -> Result<Vec<(String, String)>, BadValue> {
    let pairs: Vec<_> = texts.iter().flat_map(|text| entries(text)).map(pair).collect::<Result<_, _>>()?;
    Ok(pairs.into_iter().filter(|(key, _)| !key.is_empty()).map(|(key, value)| (key.into(), value.into())).collect())
}

pub fn pair(entry: &str) -> Result<(&str, &str), BadValue> {
    let parts = entry.split_once('=').filter(|(_, value)| !value.contains('='));
    parts
        .map(|(key, value)| (key.trim(), value.trim()))
        .ok_or_else(|| BadValue(format!("{entry:?} must hold exactly one =")))
}

/// Checks a label selector, which the API server then applies.
pub fn label_selector(text: &str) -> Result<String, BadValue> {
    let mut in_set = false;
    let mut requirements = text.split(|c| {
        in_set = c == '(' || (in_set && c != ')');
        c == ',' && !in_set
    });
    match requirements.find(|requirement| !is_requirement(requirement.trim())) {
        Some(bad) => {
            Err(BadValue(format!("{bad:?} is not a requirement such as tier=web, !retired or shard in (a,b)")))
        }
        None => Ok(text.to_owned()),
    }
}

fn is_requirement(text: &str) -> bool {
    if let Some(key) = text.strip_prefix('!') {
        return is_label_key(key.trim());
    }
    let (key, test) = text.split_at(text.find(|c: char| c.is_whitespace() || "=!<>".contains(c)).unwrap_or(text.len()));
    let test = test.trim();
    let after = |operators: &[&str]| operators.iter().find_map(|operator| test.strip_prefix(operator)).map(str::trim);
    let test_is_valid = if let Some(value) = after(&["==", "!=", "="]) {
        is_label_value(value)
    } else if let Some(bound) = after(&["<", ">"]) {
        bound.parse::<u32>().is_ok()
    } else if let Some(set) = after(&["in", "notin"]) {
        let values = set.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        values.is_some_and(|values| values.split(',').all(|value| is_label_value(value.trim())))
    } else {
        test.is_empty()
    };
    is_label_key(key) && test_is_valid
}

fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(|prefix| prefix.split('.').all(is_dns_label)) && !name.is_empty() && is_label_value(name)
}

fn is_label_value(text: &str) -> bool {
    let is_punctuation = |c| "-_.".contains(c);
    text.len() <= 63
        && text.chars().all(|c| c.is_ascii_alphanumeric() || is_punctuation(c))
        && text.trim_matches(is_punctuation) == text
}
