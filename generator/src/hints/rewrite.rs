//! Makes edits in the text of a hint file, so that its comments, anchors and layout stay.

use std::ops::Range;

use serde_json::Value;

use super::Document;
use super::format_1::{Edit, Migration};

impl Migration {
    /// `text` with the edits made. Nothing if its layout defeats that, as where an edit is to one use of an anchor.
    pub fn rewrite(&self, text: &str) -> Option<String> {
        let mut document = Document::read(text).ok()?;
        for edit in &self.edits {
            document = Document::read(&edited(&document, edit)?).ok()?;
        }
        let [mut rewritten, mut expected] = [document.value(), self.hints.clone()];
        for hints in [&mut rewritten, &mut expected] {
            hints.as_object_mut()?.remove("shared");
        }
        (rewritten == expected).then(|| document.text().to_owned())
    }
}

fn edited(document: &Document, Edit { path, value }: &Edit) -> Option<String> {
    let mut text = document.text().to_owned();
    match (document.keys(&path[..path.len() - 1]).and_then(|keys| keys.get(path.last()?).copied()), value) {
        // An edit to an anchor has made this one already.
        (None, None) => {}
        (Some(key), None) => text.replace_range(with_separator(&text, entry(&text, key)), ""),
        (Some(key), Some(value)) => text.replace_range(entry(&text, key), &written(&path[path.len() - 1..], value)),
        (None, Some(value)) => {
            let (depth, keys) =
                (0..path.len()).rev().find_map(|depth| Some((depth, document.keys(&path[..depth])?)))?;
            // Merged keys stand earlier in the file than the mapping's own.
            let key = keys.into_values().max()?;
            let separator = indentation(&text, key).map_or(", ".into(), |width| format!("\n{:width$}", ""));
            text.insert_str(entry(&text, key).end, &(separator + &written(&path[depth..], value)));
        }
    }
    Some(text)
}

/// As in `hooks: {adjust: name}`.
fn written(path: &[String], value: &Value) -> String {
    let is_word = |text: &&str| text.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.".contains(&it));
    let scalar = value.as_str().filter(is_word).map_or_else(|| value.to_string(), String::from);
    format!("{}: {scalar}{}", path.join(": {"), "}".repeat(path.len() - 1))
}

/// The column of a key that starts its line, as those of a mapping without braces do.
fn indentation(text: &str, key: usize) -> Option<usize> {
    let before = text[..key].rsplit('\n').next().unwrap_or_default();
    before.bytes().all(|it| b" -".contains(&it)).then_some(before.len())
}

/// The bytes of a key and its value.
fn entry(text: &str, key: usize) -> Range<usize> {
    let Some(width) = indentation(text, key) else { return key..key + length_in_braces(&text[key..]) };
    let belongs = |line: &&str| {
        let indent = line.len() - line.trim_start().len();
        indent > width || (indent == width && line.trim_start().starts_with("- "))
    };
    let mut lines = text[key..].split_inclusive('\n');
    let length = lines.next().into_iter().chain(lines.take_while(belongs)).map(str::len).sum::<usize>();
    let whole = text[key..key + length].trim_end();
    // A comment after a value on one line is no part of it.
    let code = whole
        .split_once(" #")
        .map(|(code, _)| code)
        .filter(|code| !whole.contains('\n') && !code.contains(['"', '\'']));
    key..key + code.unwrap_or(whole).trim_end().len()
}

fn length_in_braces(text: &str) -> usize {
    let (mut depth, mut quote) = (0, None);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, ',' | '}' | ']') if depth == 0 => return text[..at].trim_end().len(),
            (None, '{' | '[') => depth += 1,
            (None, '}' | ']') => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// An entry with what parts it from its neighbour: the one before it, or if it is the first, the one after it.
fn with_separator(text: &str, entry: Range<usize>) -> Range<usize> {
    let (before, after) = (text[..entry.start].trim_end(), &text[entry.end..]);
    if before.ends_with('{') || (before.ends_with('-') && !text[before.len()..entry.start].contains('\n')) {
        return entry.start..text.len() - after.trim_start_matches([',', ' ', '\n']).len();
    }
    let comma = usize::from(indentation(text, entry.start).is_none() && before.ends_with(','));
    before.len() - comma..entry.end
}
