//! `tack-generate migrate`: rewrites hint files of format 1.

use std::fmt::Write;

use crate::hints::format_1::Migration;
use crate::hints::{Document, FORMAT, LARGEST_HINTS};
use crate::output::{self, Change, Content};
use crate::project::{HINTS, Project};
use crate::{Error, diagnostics, input};

/// Writes nothing unless every file can be read.
pub fn run(project: &Project, named: &[String]) -> Result<String, Error> {
    let (mut changes, mut report) = (Vec::new(), String::new());
    for service in project.services(named)? {
        let path = project.folder(&service).join(HINTS);
        let (text, name) = (input::text(&project.root.join(&path), LARGEST_HINTS)?, path.display().to_string());
        let document = Document::read(&text)
            .map_err(|(document, mistake)| Error::Other(diagnostics::render(&[*mistake], &document, &name)))?;
        if document.value()["format"] != 1 {
            let _ = writeln!(report, "{name} is not of format 1, and stays as it is");
            continue;
        }
        let migration = Migration::of(document.value());
        let _ = writeln!(report, "{name} now has format {FORMAT}");
        let rewritten = match migration.rewrite(&text) {
            Some(rewritten) => rewritten,
            None => {
                let original = path.with_extension("yaml.format-1");
                let _ =
                    writeln!(report, "Its comments and anchors could not be kept. They are in {}.", original.display());
                changes.push(Change { path: original, content: Content::Text(text) });
                serde_saphyr::to_string(&migration.hints).map_err(|error| Error::Other(format!("{name}: {error}")))?
            }
        };
        changes.push(Change { path, content: Content::Text(rewritten) });
        if !migration.tasks.is_empty() {
            report += "Run `tack-generate generate`. Then write these methods in `src/hooks`, each in its kind's `impl Hooks`:\n";
            report.extend(migration.tasks.iter().map(|task| format!("- {task}\n")));
        }
    }
    output::apply(&project.root, &changes)?;
    Ok(report)
}
