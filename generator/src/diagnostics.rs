//! Mistakes in hints. All of them are collected, and then shown against the file's text.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::hints::Document;

/// Few enough names to list them all.
const FEW: usize = 8;
/// No longer name is suggested.
const LONGEST_NAME: usize = 128;
/// Further mistakes are only counted.
const MOST_KEPT: usize = 100;
/// Messages quote their input, which may be huge. Both are in bytes.
const LONGEST_MESSAGE: usize = 1000;
const LONGEST_REPORT: usize = 16_000;

/// A place in a hint file, as the keys and indexes that lead to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct At {
    segments: Vec<String>,
    key: bool,
}

impl At {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn at(&self, segment: impl ToString) -> Self {
        Self { segments: [&self.segments[..], &[segment.to_string()]].concat(), key: false }
    }

    /// The key that leads here, rather than its value.
    pub fn key(&self) -> Self {
        Self { key: true, ..self.clone() }
    }

    pub fn is_key(&self) -> bool {
        self.key
    }

    pub fn segments(&self) -> &[String] {
        &self.segments
    }

    /// The kind whose hints hold this place.
    pub fn kind(&self) -> Option<&str> {
        match &self.segments[..] {
            [kinds, kind, ..] if kinds == "kinds" => Some(kind),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub at: At,
    /// The bytes at fault, where the file could not be read as far as `at`.
    pub span: Option<Range<usize>>,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: RefCell<Vec<Diagnostic>>,
    dropped: Cell<usize>,
}

impl Diagnostics {
    pub fn push(&self, diagnostic: Diagnostic) {
        let mut kept = self.kept.borrow_mut();
        if kept.len() == MOST_KEPT {
            self.dropped.update(|dropped| dropped + 1);
        } else if !kept.contains(&diagnostic) {
            kept.push(diagnostic);
        }
    }

    pub fn error(&self, at: &At, message: impl Into<String>) {
        self.push(Diagnostic { at: at.clone(), span: None, message: message.into(), help: None });
    }

    pub fn error_unless_any(&self, at: &At, message: String) {
        if self.is_empty() {
            self.error(at, message);
        }
    }

    pub fn advise(&self, at: &At, message: impl Into<String>, help: impl Into<String>) {
        self.push(Diagnostic { at: at.clone(), span: None, message: message.into(), help: Some(help.into()) });
    }

    /// Reports a name that is none of `known`, and suggests the nearest.
    pub fn unknown(&self, at: &At, what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) {
        if self.count() >= MOST_KEPT {
            return self.dropped.update(|dropped| dropped + 1);
        }
        let known: Vec<_> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let help = match nearest(name, &known) {
            Some(nearest) => Some(format!("did you mean `{nearest}`?")),
            None if (1..=FEW).contains(&known.len()) => Some(format!("expected one of `{}`", known.join("`, `"))),
            None => None,
        };
        self.push(Diagnostic { at: at.clone(), span: None, message: format!("unknown {what} `{name}`"), help });
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn count(&self) -> usize {
        self.kept.borrow().len() + self.dropped.get()
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.kept.into_inner()
    }
}

pub fn nearest<'k>(name: &str, known: &'k [String]) -> Option<&'k String> {
    let likeness = |known: &String| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &known.to_lowercase());
    known
        .iter()
        // Comparing takes the product of the lengths, and a name of twice the length cannot be alike.
        .filter(|known| name.len() <= 2 * known.len() && known.len() <= (2 * name.len()).min(LONGEST_NAME))
        .map(|known| (likeness(known), known))
        .filter(|(it, _)| *it >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|it| it.1)
}

/// The diagnostics in the order of the file, each with its line and the text at fault.
pub fn render(diagnostics: &[Diagnostic], document: &Document, file: &str) -> String {
    let mut placed: Vec<_> =
        diagnostics.iter().map(|it| (it.span.clone().unwrap_or_else(|| document.span(&it.at)), it)).collect();
    placed.sort_by_key(|(span, _)| span.start);
    let mut rendered = placed.into_iter().map(|(span, diagnostic)| {
        let title = diagnostic
            .at
            .kind()
            .map_or_else(|| diagnostic.message.clone(), |kind| format!("{kind}: {}", diagnostic.message));
        let snippet = Snippet::source(document.text()).path(file).annotation(AnnotationKind::Primary.span(span));
        let help = diagnostic.help.iter().map(|help| Level::HELP.message(shortened(help)));
        let shown =
            Renderer::plain().render(&[Level::ERROR.primary_title(shortened(&title)).element(snippet).elements(help)]);
        shown.lines().map(shortened).collect::<Vec<_>>().join("\n")
    });
    let mut report = String::new();
    while report.len() < LONGEST_REPORT
        && let Some(next) = rendered.next()
    {
        report += &(next + "\n\n");
    }
    if rendered.len() > 0 || diagnostics.len() == MOST_KEPT {
        report += "error: there are more mistakes, which show once these are mended";
    }
    report.trim_end().into()
}

/// A message may end with its cause, so the middle goes.
pub fn shortened(line: &str) -> String {
    if line.len() <= LONGEST_MESSAGE {
        return line.into();
    }
    let kept = (LONGEST_MESSAGE - 3) / 2;
    format!("{}...{}", &line[..line.floor_char_boundary(kept)], &line[line.ceil_char_boundary(line.len() - kept)..])
}
