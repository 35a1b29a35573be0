//! YAML as kubectl reads it, which is version 1.1: `no` is false and `0644` is octal. Every field keeps its line.
//!
//! The library parses, and this module gives the events their meaning. serde-saphyr's own differs from kubectl's in
//! `yEs`, `12e45678`, `!!binary` that is not UTF-8, and which side of a `<<` wins. Its budgets come only with that
//! meaning.

use std::collections::HashMap;

use aws_smithy_types::base64;
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::budget::{Budget, Excess, check_key};
use super::document::Document;
use super::lines::{Fault, Lines};

pub fn parse(text: &str, budget: &mut Budget) -> Result<Vec<Document>, Fault> {
    let (text, mut options) = (without_byte_order_marks(text), Options::default());
    options.emit_comments = false;
    let mut reader =
        Reader { events: Parser::new_from_str_with_options(&text, options), anchors: HashMap::new(), budget };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (event, line) if event.is_node() => {
                documents.extend(Some(reader.node(event, line, 0)?).filter(|it| !it.value.is_null()));
            }
            _ => {}
        }
    }
}

/// Files that were joined with `---` keep their marks, and kubectl reads each part as a file.
fn without_byte_order_marks(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for piece in text.split_inclusive('\u{feff}') {
        let line_before = |rest: &str| rest.rsplit('\n').next().is_some_and(|line| line.starts_with("---"));
        let starts_a_part = piece.strip_suffix("\n\u{feff}").is_some_and(line_before);
        kept += if starts_a_part { piece.trim_end_matches('\u{feff}') } else { piece };
    }
    kept
}

struct Reader<'t> {
    events: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value>,
    budget: &'t mut Budget,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Result<(Event<'t>, usize), Fault> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, span.start.line())),
            Some(Err(error)) => Err((error.marker().line(), explain(&error))),
            None => Ok((Event::StreamEnd, 0)),
        }
    }

    fn node(&mut self, event: Event<'t>, line: usize, depth: usize) -> Result<Document, Fault> {
        let here = |fault| (line, fault);
        if let Event::Alias(anchor) = event {
            let value = self.anchors.get(&anchor).ok_or_else(|| here("an alias lies inside its own anchor".into()))?;
            self.budget.spend_on(value, depth).map_err(|excess| excess.at(line))?;
            return Ok(Document { value: value.clone(), lines: Lines::at(line) });
        }
        self.budget.spend(event.scalar().map_or(0, |(text, _)| text.len()), depth).map_err(|excess| excess.at(line))?;
        let (anchor, node) = match event {
            Event::Scalar(text, style, anchor, tag) => (
                anchor,
                Document {
                    value: scalar(&text, style, tag.as_deref()).map_err(|_| here("!!binary takes base64".into()))?,
                    lines: Lines::at(line),
                },
            ),
            Event::SequenceStart(_, anchor, _) => (anchor, self.list(line, depth)?),
            Event::MappingStart(_, anchor, _) => (anchor, self.mapping(line, depth)?),
            _ => return Err(here("a value is missing".into())),
        };
        if anchor != 0 {
            self.budget.spend_on(&node.value, depth).map_err(|excess| excess.at(line))?;
            self.anchors.insert(anchor, node.value.clone());
        }
        Ok(node)
    }

    fn list(&mut self, start: usize, depth: usize) -> Result<Document, Fault> {
        let (mut values, mut items) = (Vec::new(), Vec::new());
        loop {
            let Document { value, lines } = match self.next()? {
                (Event::SequenceEnd, _) => break,
                (event, line) => self.node(event, line, depth + 1)?,
            };
            values.push(value);
            items.push(lines);
        }
        Ok(Document { value: values.into(), lines: Lines { items: items.into(), ..Lines::at(start) } })
    }

    /// Of two equal keys the later wins, as in kubectl, even if it comes from a `<<`.
    fn mapping(&mut self, start: usize, depth: usize) -> Result<Document, Fault> {
        let (mut values, mut members) = (Map::new(), Vec::new());
        loop {
            let (event, line) = self.next()?;
            let is_merge = event.scalar() == Some(("<<", ScalarStyle::Plain));
            let name = match event {
                Event::MappingEnd => break,
                key => match self.node(key, line, depth + 1)?.value {
                    Value::String(name) => name,
                    key @ (Value::Bool(_) | Value::Number(_)) => key.to_string(),
                    _ => return Err((line, "a key must be text".into())),
                },
            };
            check_key(&name).map_err(|excess| excess.at(line))?;
            let (event, value_line) = self.next()?;
            let Document { value, lines } = self.node(event, value_line, depth + 1)?;
            if !is_merge {
                members.push((name.clone(), Lines { line, ..lines }));
                values.insert(name, value);
                continue;
            }
            // Merges inside each other move their members once for each level.
            self.budget.spend_on(&value, depth).map_err(|excess| excess.at(line))?;
            members.extend(lines.members);
            for mapping in (if let Value::Array(mappings) = value { mappings } else { vec![value] }).into_iter().rev() {
                let Value::Object(mapping) = mapping else { return Err((line, "<< takes mappings".into())) };
                values.extend(mapping);
            }
        }
        Ok(Document { value: values.into(), lines: Lines { members: members.into(), ..Lines::at(start) } })
    }
}

/// The parser looks ahead, so it may meet its own limit on nesting before we meet ours.
fn explain(error: &ScanError) -> String {
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) { Excess::Depth.to_string() } else { error.info() }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, base64::DecodeError> {
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default()).as_deref() {
        None if style == ScalarStyle::Plain => Ok(typed(text)),
        Some("bool" | "int" | "float" | "null") => Ok(typed(text)),
        Some("binary") => {
            let bytes = base64::decode(text.replace(['\r', '\n'], ""))?;
            Ok(String::from_utf8_lossy(&bytes).into())
        }
        _ => Ok(text.into()),
    }
}

/// What a scalar without quotes means.
fn typed(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    text.strip_prefix(|first: char| first.is_ascii_digit() || "+-.".contains(first))?;
    let text = text.replace('_', "").to_ascii_lowercase();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let (digits, radix) = prefixes.iter().find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, *radix)))?;
    if let Some(whole) = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-'])) {
        return Some(if text.starts_with('-') { -whole } else { whole }.into());
    }
    let real = text.parse::<f64>().ok().filter(|real| real.is_finite())?;
    // kubectl sends JSON, where 1.0 becomes 1.
    Some(if real.fract() == 0.0 && real.abs() < 1e15 { (real as i64).into() } else { real.into() })
}
