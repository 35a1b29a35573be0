//! YAML as kubectl reads it, which is version 1.1: `no` is false and `0644` is octal. Every field keeps its line.

use std::collections::HashMap;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput};

const DEEPEST: usize = 100;
/// Stops aliases that multiply a small file without end.
const MOST_ALIASED_VALUES: usize = 1_000_000;

/// A line, and what is wrong there.
pub type Fault = (usize, String);

#[derive(Debug, Default)]
pub struct Document {
    pub value: Value,
    /// By paths such as `spec.routes[0].gatewayID`.
    pub lines: HashMap<String, usize>,
}

impl Document {
    /// The line of the field, or else of the nearest one around it.
    pub fn line(&self, mut path: &str) -> usize {
        while !self.lines.contains_key(path) && !path.is_empty() {
            path = path.rsplit_once(['.', '[']).map_or("", |(outer, _)| outer);
        }
        self.lines.get(path).copied().unwrap_or(1)
    }
}

pub fn child(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// The documents that are not empty.
pub fn parse(text: &str) -> Result<Vec<Document>, Fault> {
    json_stream(text).map_or_else(|| yaml_stream(text), Ok)
}

/// JSON values may follow each other without `---`.
fn json_stream(text: &str) -> Option<Vec<Document>> {
    text.trim_start().strip_prefix('{')?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut documents, mut start, mut lines_before) = (Vec::new(), 0, 0);
    while let Some(value) = values.next() {
        let own = text.get(start..values.byte_offset())?;
        let mut lines = yaml_stream(&own.replace('\t', " ")).ok().and_then(|mut it| it.pop()).unwrap_or_default().lines;
        lines.entry(String::new()).or_insert(1);
        lines.values_mut().for_each(|line| *line += lines_before);
        documents.push(Document { value: value.ok()?, lines });
        (start, lines_before) = (values.byte_offset(), lines_before + own.matches('\n').count());
    }
    Some(documents)
}

fn yaml_stream(text: &str) -> Result<Vec<Document>, Fault> {
    let mut reader =
        Reader { events: Parser::new_from_str(text), anchors: HashMap::new(), lines: HashMap::new(), aliased: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (event, line) if event.is_node() => {
                let value = reader.node(event, line, "", 0)?;
                let lines = std::mem::take(&mut reader.lines);
                documents.extend((!value.is_null()).then_some(Document { value, lines }));
            }
            _ => {}
        }
    }
}

struct Reader<'t> {
    events: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value>,
    lines: HashMap<String, usize>,
    aliased: usize,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Result<(Event<'t>, usize), Fault> {
        loop {
            match self.events.next() {
                Some(Ok((Event::Comment(..) | Event::Anchor(..), _))) => {}
                Some(Ok((event, span))) => return Ok((event, span.start.line())),
                Some(Err(error)) => return Err((error.marker().line(), error.info())),
                None => return Ok((Event::StreamEnd, 0)),
            }
        }
    }

    fn node(&mut self, event: Event<'t>, line: usize, path: &str, depth: usize) -> Result<Value, Fault> {
        if depth > DEEPEST {
            return Err((line, format!("values are nested more than {DEEPEST} deep")));
        }
        self.lines.entry(path.into()).or_insert(line);
        let (anchor, value) = match event {
            Event::Alias(anchor) => return self.alias(anchor, line, depth),
            Event::Scalar(text, style, anchor, tag) => {
                let is_typed = match &tag {
                    Some(tag) => matches!(tag.core_suffix(), Some("bool" | "int" | "float" | "null")),
                    None => style == ScalarStyle::Plain,
                };
                (anchor, if is_typed { typed(&text) } else { text.into() })
            }
            Event::SequenceStart(_, anchor, _) => (anchor, self.list(path, depth)?),
            Event::MappingStart(_, anchor, _) => (anchor, self.mapping(path, depth)?),
            _ => return Err((line, "a value is missing".into())),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, line: usize, depth: usize) -> Result<Value, Fault> {
        let value = self.anchors.get(&anchor).ok_or((line, "an alias lies inside its own anchor".into()))?;
        let mut pending = vec![(value, depth)];
        while let Some((value, depth)) = pending.pop() {
            self.aliased += 1 + value.as_str().map_or(0, |text| text.len() / 64);
            if self.aliased > MOST_ALIASED_VALUES || depth > DEEPEST {
                return Err((line, "aliases make the document too large".into()));
            }
            let inner =
                value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values));
            pending.extend(inner.map(|inner| (inner, depth + 1)));
        }
        Ok(value.clone())
    }

    fn list(&mut self, path: &str, depth: usize) -> Result<Value, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items.into()),
                (event, line) => items.push(self.node(event, line, &format!("{path}[{}]", items.len()), depth + 1)?),
            }
        }
    }

    /// Of two equal keys the later wins, as in kubectl.
    fn mapping(&mut self, path: &str, depth: usize) -> Result<Value, Fault> {
        let mut members = Map::new();
        loop {
            let (event, line) = self.next()?;
            let is_merge = event.scalar() == Some(("<<", ScalarStyle::Plain));
            let name = match event {
                Event::MappingEnd => return Ok(members.into()),
                key => match self.node(key, line, path, depth + 1)? {
                    Value::String(name) => name,
                    key @ (Value::Bool(_) | Value::Number(_)) => key.to_string(),
                    _ => return Err((line, "a key must be text".into())),
                },
            };
            let path = if is_merge { path.into() } else { child(path, &name) };
            self.lines.entry(path.clone()).or_insert(line);
            let (event, line) = self.next()?;
            let merged = match self.node(event, line, &path, depth + 1)? {
                value if !is_merge => {
                    members.insert(name, value);
                    continue;
                }
                Value::Array(mappings) => mappings,
                mapping => vec![mapping],
            };
            for mapping in merged.into_iter().rev() {
                let Value::Object(mapping) = mapping else { return Err((line, "<< takes mappings".into())) };
                members.extend(mapping);
            }
        }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn values(text: &str) -> Value {
        parse(text).unwrap().into_iter().map(|document| document.value).collect()
    }

    #[test]
    fn scalars_mean_what_they_mean_to_kubectl() {
        let text = "[no, 'no', !!str 1, 0644, 0x1F, 1_000, 0, -1, 1.0, 1.32, 089, 2012-10-17, 10.0.0.1, -inf, 0-1, ~]";
        let read =
            json!([false, "no", "1", 420, 31, 1000, 0, -1, 1, 1.32, 89, "2012-10-17", "10.0.0.1", "-inf", "0-1", null]);
        assert_eq!(values(text), json!([read]));
    }

    #[test]
    fn anchors_merge_and_empty_documents_vanish() {
        let text = "---\n# nothing\n---\na: &base {p: 1, q: 1}\nb:\n  <<: *base\n  q: 2\n---\n";
        assert_eq!(values(text), json!([{"a": {"p": 1, "q": 1}, "b": {"p": 1, "q": 2}}]));
    }

    #[test]
    fn fields_keep_their_lines_in_yaml_and_in_a_json_stream() {
        let yaml = parse("a: 1\r\n---\r\nspec:\r\n  rules:\r\n  - p: 1\r\n    q: 2\r\n").unwrap();
        assert_eq!((yaml[1].line("spec.rules[0].q"), yaml[1].line("spec.missing")), (6, 3));
        let json = parse("{\"a\": 1}\n{\n\t\"b\": 2\n}").unwrap();
        assert_eq!((json.len(), json[1].line("b")), (2, 3));
    }

    #[test]
    fn a_file_cannot_exhaust_memory_or_the_stack() {
        let levels = (1..30).map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
        assert!(parse(&format!("k0: &a0 x\n{}", levels.collect::<String>())).unwrap_err().1.contains("too large"));
        assert!(parse(&("- ".repeat(5000) + "x")).is_err());
    }
}
