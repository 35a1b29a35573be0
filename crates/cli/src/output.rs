//! Standard output carries the result, and standard error everything else.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::args::Format;
use crate::{Error, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const PLAIN: Style = Style::new();

/// Messages quote their input, which may be huge. Both are in bytes.
const LONGEST_LINE: usize = 1000;
const LONGEST_MESSAGE: usize = 16_000;

const ERASE_LINE: &str = "\r\x1b[K";
pub const ERASE_SCREEN: &str = "\x1b[H\x1b[2J";

/// Every warning so far, for results that are read without standard error.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Whether the stream understands escape sequences.
pub fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Text for a person, built line by line.
pub struct Page {
    coloured: bool,
    pub text: String,
}

impl Page {
    pub fn new() -> Self {
        let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self { coloured: is_screen(&io::stdout()) && !declined, text: String::new() }
    }

    pub fn line(&mut self, parts: &[(Style, &str)]) {
        for (style, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            let style = if self.coloured { *style } else { PLAIN };
            self.text += &format!("{style}{}{style:#}", printable(part));
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }
}

/// Tags and messages are other people's text, which must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|it| if it.is_control() { it.escape_default().collect() } else { it.to_string() }).collect()
}

/// Says whether anybody is still reading.
pub fn print(text: &str) -> Result<bool> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::Io("cannot write to standard output".into(), error)),
    }
}

pub fn encode(format: Format, value: &impl Serialize) -> Result<String> {
    match format {
        Format::Json => serde_json::to_string_pretty(value)
            .map(|text| text + "\n")
            .map_err(|error| Error::Encoding(error.to_string())),
        Format::Markdown => Err(Error::Encoding("this result has no form in markdown".into())),
        Format::Yaml => {
            let mut options = serde_saphyr::SerializerOptions::default();
            // A folded ARN or policy is hard to search for.
            options.folded_wrap_chars = usize::MAX / 2;
            serde_saphyr::to_string_with_options(value, options).map_err(|error| Error::Encoding(error.to_string()))
        }
    }
}

pub fn note(message: &str) {
    let erase = if is_screen(&io::stderr()) { ERASE_LINE } else { "" };
    let _ = write!(io::stderr(), "{erase}{}", abridged(message));
}

fn abridged(message: &str) -> String {
    let (mut text, mut lines) = (String::new(), message.split('\n'));
    while text.len() < LONGEST_MESSAGE
        && let Some(line) = lines.next()
    {
        text += &(shortened(&printable(&shortened(line))) + "\n");
    }
    match lines.count() {
        0 => text,
        rest => format!("{text}and {}\n", count(rest, "more line")),
    }
}

/// A line starts with its place and ends with its cause, so the middle goes.
pub fn shortened(line: &str) -> String {
    if line.len() <= LONGEST_LINE {
        return line.into();
    }
    let kept = (LONGEST_LINE - 3) / 2;
    format!("{}...{}", &line[..line.floor_char_boundary(kept)], &line[line.ceil_char_boundary(line.len() - kept)..])
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
    if let Ok(mut warnings) = WARNINGS.lock() {
        warnings.extend(abridged(message).lines().map(|line| line.trim_start_matches("warning: ").to_owned()));
    }
}

pub fn warnings() -> Vec<String> {
    WARNINGS.lock().map(|warnings| warnings.clone()).unwrap_or_default()
}

pub fn error(message: &str) {
    note(&format!("error: {message}"));
}

/// A line on a terminal that the next one replaces. Says whether it was shown.
pub fn progress(message: &str) -> bool {
    is_screen(&io::stderr()) && write!(io::stderr(), "{ERASE_LINE}{}", printable(message)).is_ok()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    match names.split_at_checked(5) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// Suggests the closest of `known` to a word that is not among them.
pub fn suggestion<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &word.to_lowercase());
    // A word of twice the length cannot be alike, and comparing takes as long as the word is.
    let near = known.into_iter().filter(|name| word.len() <= 2 * name.len());
    let best = near.map(|name| (likeness(name), name)).max_by(|left, right| left.0.total_cmp(&right.0));
    best.filter(|(likeness, _)| *likeness > 0.6).map_or_else(String::new, |(_, name)| format!("; did you mean {name}?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_keeps_its_place_and_cause_and_counts_the_rest() {
        let line = format!("a.yaml:1: {} is wrong\n", "é\u{1}".repeat(5000));
        let shown = abridged(line.repeat(100).trim_end());
        let (lines, last) = shown.trim_end().rsplit_once('\n').unwrap();
        assert!(shown.len() < LONGEST_MESSAGE + 2 * LONGEST_LINE);
        assert!(lines.lines().all(|line| line.starts_with("a.yaml:1: ") && line.ends_with(" is wrong")));
        assert_eq!(last, format!("and {} more lines", 100 - lines.lines().count()));
    }
}
