//! `tack-generate try`: builds a controller, has its tests take each kind through a life, and explains the failures.
//!
//! The living is done by the tests that every service has: its lifecycle cases, and the fault sweep. This module only
//! starts them, reads what they print, and finds the hints that bear on it.

mod advice;
mod failure;
mod programs;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use self::failure::{Failure, Step};
use self::programs::Tests;
use crate::diagnostics::nearest;
use crate::hints::{Document, LARGEST_HINTS};
use crate::project::{HINTS, Overrides, Project};
use crate::render::Templates;
use crate::{Error, input, output};

#[derive(clap::Args)]
pub struct Options {
    /// The service to try
    service: String,
    /// The kinds to try [default: all]
    #[arg(long, value_name = "KIND", value_delimiter = ',', num_args = 1..)]
    kinds: Vec<String>,
    /// A folder whose templates replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    templates: Option<std::path::PathBuf>,
}

/// How one kind fared.
#[derive(Default)]
struct Outcome {
    failures: Vec<Failure>,
    /// The lifecycle case passed, so the sweep was run.
    was_swept: bool,
    warnings: Vec<String>,
}

/// Generates the service, and tries it. Progress goes to standard error. It fails if any kind does.
pub fn run(root: &Path, options: &Options) -> Result<String, Error> {
    let (project, service) = (Project::open(root)?, &options.service);
    let templates = Templates::load(options.templates.as_deref())?;
    let generated = project.generate(std::slice::from_ref(service), &Overrides::default(), &templates)?;
    let folder = project.folder(service);
    let text = input::text(&root.join(&folder).join(HINTS), LARGEST_HINTS)?;
    let hints = Document::read(&text).map_err(|(_, mistake)| Error::Other(mistake.message))?;
    let kinds = chosen(&hints.value(), &options.kinds)?;
    let file = |part: &str, kind: &str| folder.join(part).join(format!("{}.yaml", kind.to_lowercase()));
    if let Some(kind) = kinds.iter().find(|kind| !root.join(file("examples", kind)).is_file()) {
        return Err(Error::Other(format!("{kind} has no example to try; write {}", file("examples", kind).display())));
    }
    output::apply(root, &generated.changes(root)?)?;

    eprintln!("Building the controller and its tests");
    let tests = Tests::build(&project, service)?;
    let (mut table, mut details, mut failed) = (Vec::new(), String::new(), 0);
    for (kind, failures) in kinds.iter().zip(tests.live(&kinds)?) {
        let mut outcome = Outcome { was_swept: failures.is_empty(), failures, ..Outcome::default() };
        if outcome.was_swept {
            (outcome.failures, outcome.warnings) = tests.sweep(kind)?;
        }
        let case = input::text(&root.join(file("lifecycle", kind)), LARGEST_HINTS).unwrap_or_default();
        let has_edits = Document::read(&case).is_ok_and(|case| !case.value()["edits"][0].is_null());
        table.push((kind.as_str(), Step::SHOWN.map(|step| outcome.verdict(step, has_edits))));
        failed += usize::from(!outcome.failures.is_empty());
        let subject = advice::Subject { hints: &hints, folder: &folder, kind };
        // Further failures at one step mostly repeat the cause.
        let mut seen = BTreeSet::new();
        for failure in outcome.failures.iter().filter(|it| seen.insert((it.step, it.phase))) {
            let _ = write!(details, "\n{kind} fails at {}:\n", failure.step.name());
            failure.text.lines().for_each(|line| details += &format!("    {}\n", line.trim()));
            subject.advice(failure).iter().for_each(|line| details += &format!("  look at {line}\n"));
        }
        if outcome.failures.len() > seen.len() {
            let _ = writeln!(details, "\n{kind} has {} more such failures.", outcome.failures.len() - seen.len());
        }
        outcome.warnings.iter().for_each(|warning| details += &format!("\n{warning}; give it a `list` hint\n"));
    }
    let report = laid_out(&table) + &details;
    match failed {
        0 => Ok(format!("{report}\n{0} of {0} kinds lived a whole life\n", kinds.len())),
        _ => Err(Error::Hints(format!("{report}\nerror: {failed} of {} kinds failed", kinds.len()))),
    }
}

impl Outcome {
    /// A lifecycle case stops at its first failure, so the steps after that are not tried.
    fn verdict(&self, step: Step, has_edits: bool) -> &'static str {
        let was_passed = |failure: &Failure| match step {
            Step::LostReply | Step::Faults => false,
            Step::Create => failure.phase > Step::Create || failure.step == Step::Silence,
            _ => failure.phase > step.max(Step::Edit) || step == Step::Silence && failure.phase > Step::Create,
        };
        match step {
            _ if self.failures.iter().any(|failure| failure.step == step) => "FAILED",
            Step::Edit if !has_edits => "no edits",
            Step::LostReply | Step::Faults if self.failures.iter().any(|it| it.step < Step::LostReply) => "-",
            _ if self.was_swept || self.failures.iter().all(was_passed) => "ok",
            _ => "-",
        }
    }
}

fn chosen(hints: &Value, named: &[String]) -> Result<Vec<String>, Error> {
    let mut all: Vec<_> = hints["kinds"].as_object().into_iter().flat_map(|kinds| kinds.keys().cloned()).collect();
    if let Some(name) = named.iter().find(|name| !all.iter().any(|kind| kind.eq_ignore_ascii_case(name))) {
        let help =
            nearest(name, &all).map_or(format!("they have {}", all.join(", ")), |it| format!("did you mean `{it}`?"));
        return Err(Error::Other(format!("the hints have no kind `{name}`; {help}")));
    }
    all.retain(|kind| named.is_empty() || named.iter().any(|name| kind.eq_ignore_ascii_case(name)));
    Ok(all)
}

fn laid_out(rows: &[(&str, [&str; Step::SHOWN.len()])]) -> String {
    let heading = [("kind", Step::SHOWN.map(Step::name))];
    let width = heading.iter().chain(rows).map(|(kind, _)| kind.len()).max().unwrap_or_default();
    let line = |(kind, cells): &(&str, [&str; Step::SHOWN.len()])| {
        let line = cells.iter().fold(format!("{kind:width$}"), |line, cell| format!("{line}  {cell:10}"));
        format!("{}\n", line.trim_end())
    };
    heading.iter().chain(rows).map(line).collect()
}
