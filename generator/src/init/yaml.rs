//! YAML that is meant to be edited: ordered, compact, and with comments, which no serialiser writes.

mod edit;

use serde_json::Value;

const WIDTH: usize = 118;
/// Starts each comment on something that the model could not tell.
pub const CHOICE: &str = "CHOICE:";

#[derive(Clone, Debug)]
pub enum Yaml {
    Scalar(Value),
    List(Vec<Yaml>),
    Map(Map),
}

#[derive(Clone, Debug, Default)]
pub struct Map(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    key: String,
    value: Yaml,
    choices: Vec<String>,
}

impl Map {
    /// Adds an entry, unless the value is an empty list or mapping.
    pub fn with(mut self, key: &str, value: impl Into<Yaml>) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Into<Yaml>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Yaml>) {
        let value = value.into();
        if !value.is_empty() {
            self.keep(key, value);
        }
    }

    /// Adds an entry even if it is empty.
    pub fn keep(&mut self, key: &str, value: impl Into<Yaml>) {
        self.0.push(Entry { key: key.to_owned(), value: value.into(), choices: Vec::new() });
    }

    /// Marks the entry `key`, or else the first, as a choice for the user to check.
    pub fn choice(&mut self, key: &str, text: impl Into<String>) {
        let index = self.0.iter().position(|entry| entry.key == key).unwrap_or_default();
        if let Some(entry) = self.0.get_mut(index) {
            entry.choices.push(text.into());
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, 0);
        text
    }

    fn write(&self, text: &mut String, indent: usize) {
        for Entry { key, value, choices } in &self.0 {
            choices.iter().for_each(|choice| text.push_str(&comment(&format!("{CHOICE} {choice}"), indent)));
            let start = format!("{:indent$}{}:", "", scalar(&key.as_str().into()));
            value.write_after(text, &start, indent + 2);
        }
    }
}

impl Yaml {
    fn is_empty(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.0.is_empty(),
        }
    }

    /// On one line, if it holds no comment and is not deep.
    fn inline(&self, depth: usize) -> Option<String> {
        let inner = |value: &Self| value.inline(depth.checked_sub(1)?);
        let entry = |entry: &Entry| {
            let value = inner(&entry.value).filter(|_| entry.choices.is_empty())?;
            Some(format!("{}: {value}", scalar(&entry.key.as_str().into())))
        };
        Some(match self {
            Self::Scalar(value) => scalar(value),
            Self::List(items) => format!("[{}]", items.iter().map(inner).collect::<Option<Vec<_>>>()?.join(", ")),
            Self::Map(map) => format!("{{{}}}", map.0.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", ")),
        })
    }

    fn write_after(&self, text: &mut String, start: &str, indent: usize) {
        // What lies near the root is where entries get added, so it gets a line for each.
        let depth = if indent <= 2 && matches!(self, Self::Map(_)) { 0 } else { 2 };
        let fits = |line: &String| start.len() + line.len() < WIDTH || matches!(self, Self::Scalar(_));
        match (self.inline(depth).filter(|line| self.is_empty() || fits(line)), self) {
            (Some(line), _) => text.push_str(&format!("{start} {line}\n")),
            (None, Self::Map(map)) if start.ends_with('-') => {
                let mut block = String::new();
                map.write(&mut block, indent);
                let (comments, entries): (Vec<_>, Vec<_>) =
                    block.lines().partition(|line| line.trim_start().starts_with('#'));
                comments
                    .iter()
                    .for_each(|line| text.push_str(&format!("{:1$}{2}\n", "", indent - 2, line.trim_start())));
                text.push_str(&format!("{start} {}\n", entries.join("\n").trim_start()));
            }
            (None, Self::Map(map)) => {
                text.push_str(&format!("{start}\n"));
                map.write(text, indent);
            }
            (None, Self::List(items)) => {
                text.push_str(&format!("{start}\n"));
                items.iter().for_each(|item| item.write_after(text, &format!("{:indent$}-", ""), indent + 2));
            }
            (None, Self::Scalar(_)) => {}
        }
    }
}

/// Text is quoted unless it is plainly a word.
fn scalar(value: &Value) -> String {
    const OTHER_TYPES: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_word = |text: &&str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "._/-".contains(c))
            && !OTHER_TYPES.contains(&text.to_ascii_lowercase().as_str())
    };
    match value.as_str() {
        Some(text) if is_word(&text) => text.to_owned(),
        Some(text) if text.contains('"') && text.chars().all(|c| c == ' ' || c.is_ascii_graphic()) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        _ => value.to_string(),
    }
}

/// `text` as comment lines. Splitting it into words also keeps a line break in it from ending the comment.
pub fn comment(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.push_str(&format!(" {word}")),
            None => lines.push(format!("{:indent$}# {word}", "")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

impl From<Map> for Yaml {
    fn from(map: Map) -> Self {
        Self::Map(map)
    }
}

impl<T: Into<Yaml>> From<Vec<T>> for Yaml {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<Value> for Yaml {
    fn from(value: Value) -> Self {
        match value {
            Value::Array(items) => items.into(),
            Value::Object(members) => {
                let mut map = Map::default();
                members.into_iter().for_each(|(key, value)| map.keep(&key, value));
                map.into()
            }
            scalar => Self::Scalar(scalar),
        }
    }
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl From<$type> for Yaml {
            fn from(value: $type) -> Self {
                Self::Scalar(value.to_owned().into())
            }
        }
    )*};
}

scalars!(&str, String, &String, bool, u32);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #[test]
        fn any_text_stays_text(key in "[ -~]{1,20}", text in "[ -~\n\té]{0,150}") {
            prop_assume!(key != "<<");
            let mut item = Map::default().with(&key, &text).with("the other one of two keys", vec![&text]);
            item.choice(&key, &text);
            let written = Map::default().with("items", vec![item]).text();
            let read: Value = serde_saphyr::from_str(&written).unwrap();
            prop_assert_eq!(read, json!({"items": [{key: text, "the other one of two keys": [text]}]}));
        }
    }
}
