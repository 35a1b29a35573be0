//! `--like`: the CRDs that a user already runs, and what differs between them and those of the hints.

mod compare;
mod crd;
mod files;

use std::fmt::Write;
use std::path::Path;

pub(crate) use compare::COMMON_STATUS;
pub(crate) use crd::{Crd, LOCKED, Node};
pub(crate) use files::Crds;
use tack_api::names::GROUP;

use crate::Error;
use crate::output::Files;
use crate::project::{Overrides, Project};
use crate::render::Templates;

/// Further differences of a kind are only counted.
const MOST_LINES: usize = 200;

/// The differences, laid out for the user.
#[derive(Default)]
pub struct Report {
    pub text: String,
    /// How many of them would refuse or lose something that works with the user's CRDs.
    pub breaking: usize,
}

/// Compares the named services, or all that have CRDs at `path`. It fails if a difference would break something.
pub fn check(
    project: &Project,
    named: &[String],
    overrides: &Overrides,
    templates: &Templates,
    path: &Path,
) -> Result<String, Error> {
    let crds = Crds::read(path)?;
    let mut services = project.services(named)?;
    if project.is_workspace && named.is_empty() {
        services.retain(|service| !crds.of_group(&format!("{service}.{GROUP}")).is_empty());
        if services.is_empty() {
            return Err(crds.lacks("a service here"));
        }
    }
    let own = generated(&project.generate(&services, overrides, templates)?.files)?;
    let mut report = Report { text: crds.notes.iter().map(|note| format!("note: {note}\n")).collect(), breaking: 0 };
    for ours in own.chunk_by(|one, other| one.group == other.group) {
        let mut theirs = crds.of_group(&ours[0].group);
        if let ([], [only]) = (&theirs[..], &crds.groups()[..]) {
            theirs = crds.of_group(only);
        }
        if theirs.iter().all(|it| it.group != ours[0].group && ours.iter().all(|own| own.kind != it.kind)) {
            return Err(crds.lacks(&ours[0].group));
        }
        report.add(ours, &theirs, true);
    }
    match report.breaking {
        0 => Ok(report.text + "nothing that works with your CRDs would break\n"),
        count => Err(Error::Hints(format!("{}error: {count} of the differences would break something", report.text))),
    }
}

/// The services' own CRDs among generated files, sorted by group.
pub(crate) fn generated(files: &Files) -> Result<Vec<Crd>, Error> {
    let mut crds = Vec::new();
    for (path, text) in files.iter().filter(|(path, _)| path.starts_with("crds") && !path.starts_with("crds/common")) {
        let read = files::documents(text).and_then(|documents| documents.iter().map(Crd::of).collect());
        let read: Vec<_> = read.map_err(|problem| Error::Other(format!("{}: {problem}", path.display())))?;
        crds.extend(read);
    }
    crds.sort_by(|one, other| one.group.cmp(&other.group));
    Ok(crds)
}

impl Report {
    /// Adds one service's differences, and a line that counts what matches.
    pub(crate) fn add(&mut self, ours: &[Crd], theirs: &[&Crd], with_harmless: bool) {
        let (Some(own), Some(other)) = (ours.first(), theirs.first()) else { return };
        let (group, their_group) = (&own.group, &other.group);
        if group != their_group {
            let advice = match their_group.strip_suffix(GROUP).and_then(|it| it.strip_suffix('.')) {
                Some(service) => format!("write `service: {service}`, and name the API under `model`"),
                None => format!("Tack's groups end in .{GROUP}, so your objects must be adopted under the new one"),
            };
            self.section("The group", &[format!("it is {group}, and yours is {their_group}; {advice}")], &[]);
        }
        let (mut kinds, mut whole, mut fields, mut matching) = (0, 0, 0, 0);
        for other in theirs {
            let Some(own) = ours.iter().find(|own| own.kind == other.kind) else {
                fields += compare::count_fields(other);
                self.section(&other.kind, &["the kind is missing".into()], &[]);
                continue;
            };
            let found = compare::compare(own, other);
            (kinds, whole) = (kinds + 1, whole + usize::from(found.breaking.is_empty()));
            (fields, matching) = (fields + found.fields, matching + found.matching);
            self.section(&other.kind, &found.breaking, if with_harmless { &found.harmless } else { &[] });
        }
        for own in ours.iter().filter(|own| with_harmless && theirs.iter().all(|other| other.kind != own.kind)) {
            self.section(&own.kind, &[], &["the kind is new".into()]);
        }
        let _ = writeln!(
            self.text,
            "{group} has {kinds} of your {} kinds, {whole} of them in full, and {matching} of your {fields} fields",
            theirs.len()
        );
    }

    fn section(&mut self, title: &str, breaking: &[String], harmless: &[String]) {
        self.breaking += breaking.len();
        let lines = breaking.iter().map(|it| format!("  breaks    {it}\n"));
        let lines: Vec<_> = lines.chain(harmless.iter().map(|it| format!("  harmless  {it}\n"))).collect();
        if !lines.is_empty() {
            let _ = write!(self.text, "{title}\n{}", lines[..lines.len().min(MOST_LINES)].concat());
        }
        if lines.len() > MOST_LINES {
            let _ = writeln!(self.text, "  and {} more", lines.len() - MOST_LINES);
        }
    }
}
