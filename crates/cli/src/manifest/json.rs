//! JSON values that follow each other without `---`. Every field keeps its line.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::budget::{Budget, Excess, check_key};
use super::document::Document;
use super::lines::{Fault, Lines};

/// Nothing if the text is not JSON: it may still be YAML that starts with a brace.
pub fn parse(text: &str, budget: &mut Budget) -> Option<Result<Vec<Document>, Fault>> {
    text.trim_start().strip_prefix('{')?;
    let line = Cell::new(1);
    let mut input = serde_json::Deserializer::from_reader(Counting { rest: text.as_bytes(), line: &line });
    let (mut reader, mut documents) = (Reader { line: &line, budget: *budget, breach: None }, Vec::new());
    while input.end().is_err() {
        match (Node { reader: &mut reader, depth: 0 }).deserialize(&mut input) {
            Ok(document) => documents.extend(Some(document).filter(|it| !it.value.is_null())),
            Err(_) if reader.breach.is_some() => break,
            Err(_) => return None,
        }
    }
    *budget = reader.budget;
    Some(reader.breach.map_or(Ok(documents), Err))
}

/// serde_json reads byte by byte, so the count is the line that it has reached.
struct Counting<'t> {
    rest: &'t [u8],
    line: &'t Cell<usize>,
}

impl io::Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(place), Some((byte, rest))) = (buffer.first_mut(), self.rest.split_first()) else { return Ok(0) };
        (*place, self.rest) = (*byte, rest);
        self.line.set(self.line.get() + usize::from(*byte == b'\n'));
        Ok(1)
    }
}

struct Reader<'t> {
    line: &'t Cell<usize>,
    budget: Budget,
    breach: Option<Fault>,
}

struct Node<'r, 't> {
    reader: &'r mut Reader<'t>,
    depth: usize,
}

impl<'t> Node<'_, 't> {
    fn inner(&mut self) -> Node<'_, 't> {
        Node { reader: self.reader, depth: self.depth + 1 }
    }

    /// The line that the reader is on, if `verdict` lets it go on.
    fn allow<E: de::Error>(&mut self, verdict: Result<(), Excess>) -> Result<usize, E> {
        let line = self.reader.line.get();
        self.reader.breach = verdict.err().map(|excess| excess.at(line));
        if self.reader.breach.is_some() { Err(E::custom("a limit is passed")) } else { Ok(line) }
    }

    fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<usize, E> {
        let verdict = self.reader.budget.spend(bytes, self.depth);
        self.allow(verdict)
    }

    fn scalar<E: de::Error>(mut self, value: Value) -> Result<Document, E> {
        let line = self.spend(value.as_str().map_or(0, str::len))?;
        Ok(Document { value, lines: Lines::at(line) })
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_, '_> {
    type Value = Document;

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<Document, D::Error> {
        // A number is only known to have ended once the line break after it is read.
        let line = self.reader.line.get();
        let mut document = input.deserialize_any(self)?;
        document.lines.line = line;
        Ok(document)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<Document, E> { self.scalar(value.into()) })*
    };
}

impl<'de> Visitor<'de> for Node<'_, '_> {
    type Value = Document;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E: de::Error>(self) -> Result<Document, E> {
        self.scalar(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Document, A::Error> {
        let (line, mut values, mut items) = (self.spend(0)?, Vec::new(), Vec::new());
        while let Some(Document { value, lines }) = input.next_element_seed(self.inner())? {
            values.push(value);
            items.push(lines);
        }
        Ok(Document { value: values.into(), lines: Lines { items: items.into(), ..Lines::at(line) } })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut input: A) -> Result<Document, A::Error> {
        let (line, mut values, mut members) = (self.spend(0)?, Map::new(), Vec::new());
        while let Some(key) = input.next_key::<String>()? {
            self.allow(check_key(&key))?;
            self.spend(key.len())?;
            let Document { value, lines } = input.next_value_seed(self.inner())?;
            members.push((key.clone(), lines));
            values.insert(key, value);
        }
        Ok(Document { value: values.into(), lines: Lines { members: members.into(), ..Lines::at(line) } })
    }
}
