//! Writes any text into a Markdown page so that it reads the same there.

use std::sync::LazyLock;

use regex_lite::Regex;

const CODE: &str = "`[^`]+`";
static SPANS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(CODE).ok());
static SPANS_AND_LINKS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(&format!(r"{CODE}|\[({CODE}|[\w ,.'-]+)\]\((https://)?[\w./#%?=-]+\)")).ok());

/// `words` on one line. Only `code` in backticks stays markup.
pub fn text(words: &str) -> String {
    keeping(SPANS.as_ref(), words)
}

/// Like [`text`], but links to other pages stay too.
pub fn note(words: &str) -> String {
    keeping(SPANS_AND_LINKS.as_ref(), words)
}

fn keeping(markup: Option<&Regex>, words: &str) -> String {
    let (line, mut written, mut done) = (one_line(words), String::new(), 0);
    for kept in markup.into_iter().flat_map(|markup| markup.find_iter(&line)) {
        escape(&line[done..kept.start()], &mut written);
        written.push_str(kept.as_str());
        done = kept.end();
    }
    escape(&line[done..], &mut written);
    written
}

fn escape(plain: &str, written: &mut String) {
    let mut characters = plain.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied();
        let is_markup = match character {
            '\\' | '`' | '*' | '<' | '[' | '~' | '$' => true,
            '_' => !(written.ends_with(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric)),
            '&' => next.is_some_and(|next| next.is_alphanumeric() || next == '#'),
            // Before a link, it would make an image.
            '!' => next.is_none(),
            // These start a heading, a quotation or a list.
            '#' | '>' | '-' | '+' | '=' => written.is_empty(),
            '.' | ')' => written.bytes().all(|it| it.is_ascii_digit()),
            _ => false,
        };
        written.extend(is_markup.then_some('\\').into_iter().chain([character]));
    }
}

fn one_line(words: &str) -> String {
    let words = words.split(|it: char| it.is_whitespace() || it.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// More backticks than `content` has in a row.
fn backticks(content: &str, at_least: usize) -> String {
    "`".repeat(content.split(|it| it != '`').map(|run| run.len() + 1).fold(at_least, usize::max))
}

pub fn code(content: impl ToString) -> String {
    let content = one_line(&content.to_string());
    let (ends, space) = (backticks(&content, 1), if content.contains('`') { " " } else { "" });
    format!("{ends}{space}{content}{space}{ends}")
}

/// Each as code, as in "`a`, `b` and `c`". One that is repeated is named once.
pub fn listed<T: ToString>(names: impl IntoIterator<Item = T>) -> String {
    series(names.into_iter().map(code), "and")
}

/// As in "a, b or c". One that is repeated is named once.
pub fn series(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    match distinct.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => distinct.concat(),
    }
}

pub fn yaml(content: &str) -> String {
    let fence = backticks(content, 3);
    format!("{fence}yaml\n{}\n{fence}", content.replace("\r\n", "\n").trim_end())
}

/// A table's row, of cells that are Markdown.
pub fn row(cells: &[&str]) -> String {
    format!("| {} |", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

/// For the inside of an HTML element, where Markdown's escapes do not count.
pub fn html(words: &str) -> String {
    one_line(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A link to a heading of the same page.
pub fn heading_link(words: &str, heading: &str) -> String {
    let kept = heading.chars().filter(|it| it.is_alphanumeric() || matches!(it, ' ' | '-'));
    format!("[{words}](#{})", kept.collect::<String>().to_lowercase().replace(' ', "-"))
}
