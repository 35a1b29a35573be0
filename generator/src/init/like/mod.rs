//! `init --like`: reshapes inferred kinds to the CRDs that a user already runs.
//!
//! It comes after inference, and changes only how a kind looks: its name, fields, references and columns. Each change
//! is kept only if the hints then pass the generator's checks, and name, find and tag the resource as before.

mod examples;
mod fields;
mod references;
mod shaper;
mod spellings;

use std::path::Path;

use serde::Deserialize;
use tack_api::names::GROUP;

use self::shaper::Shaper;
use super::ALIASES;
use super::plan::{Header, Plan, resources_of};
use super::yaml::{Map, comment};
use crate::Error;
use crate::diagnostics::Diagnostics;
use crate::hints::Hints;
use crate::like::{self, Crd, Crds, Report};
use crate::model::{self, Model};
use crate::output::Files;
use crate::resolve::{Checked, Lock, resolve};

const KINDS: &str = "\nkinds:";

pub struct Like {
    /// Each CRD that is wanted, and the model's resource that it stands for.
    crds: Vec<(Crd, Option<String>)>,
    notes: Vec<String>,
}

impl Like {
    /// Reads the service's CRDs, and gives `header` their group. Each of `named` is `Kind` or `Kind=Resource`.
    pub fn read(path: &Path, named: &[String], model: &Model, header: &mut Header) -> Result<Self, Error> {
        let all = Crds::read(path)?;
        let group = group_of(&all, &header.service)?;
        if let Some(service) = service_of(group).filter(|service| *service != header.service) {
            let typed = std::mem::replace(&mut header.service, service.into());
            header.model = header.model.take().or(header.model_file.is_none().then_some(typed));
        }
        let (theirs, mut spare) = (all.of_group(group), resources_of(model)?);
        let mut crds = Vec::<(Crd, _)>::new();
        for name in named {
            let (kind, resource) = name.split_once('=').map_or((name.as_str(), None), |(it, of)| (it, Some(of)));
            let Some(crd) = theirs.iter().find(|crd| crd.kind.eq_ignore_ascii_case(kind)) else {
                let kinds: Vec<_> = theirs.iter().map(|crd| crd.kind.as_str()).collect();
                return Err(Error::Other(format!("your CRDs have no kind `{kind}`, only {}", kinds.join(", "))));
            };
            if crds.iter().all(|(known, _)| known.kind != crd.kind) {
                let found = take(&mut spare, resource.unwrap_or(kind));
                let missing = || format!("{}; {}", lacks(model, resource.unwrap_or(kind)), advice(&crd.kind));
                crds.push(((*crd).clone(), Some(found.ok_or_else(|| Error::Other(missing()))?)));
            }
        }
        if named.is_empty() {
            crds = theirs.into_iter().map(|crd| (crd.clone(), take(&mut spare, &crd.kind))).collect();
        }
        let like = Self { crds, notes: all.notes.iter().map(|note| format!("note: {note}\n")).collect() };
        if like.resources().is_empty() {
            let problem = format!("none of your kinds has the name of a resource of {}", model.service_id);
            return Err(Error::Other(format!("{problem}\n{}", like.unmatched().join("\n"))));
        }
        Ok(like)
    }

    /// The model's resources that are to be inferred.
    pub fn resources(&self) -> Vec<String> {
        self.crds.iter().filter_map(|(_, resource)| resource.clone()).collect()
    }

    /// A sentence for each CRD that stands for no resource.
    fn unmatched(&self) -> Vec<String> {
        let kinds = self.crds.iter().filter(|(_, resource)| resource.is_none()).map(|(crd, _)| &crd.kind);
        let why = "the model has no resource of that name";
        kinds.map(|kind| format!("{kind} is left out, because {why}; {}.", advice(kind))).collect()
    }

    /// Rewrites the plan's hints, examples and cases. The model takes the spellings that the hints then give it.
    pub fn reshape(&mut self, plan: &mut Plan, model: &mut Model) -> Result<(), Error> {
        let broken = |problem: String| Error::Other(format!("the hints cannot be made like your CRDs: {problem}"));
        let mut top = Map::read(&plan.hints).ok_or_else(|| broken("they cannot be read back".into()))?;
        let pairs = self.crds.iter().filter_map(|(crd, resource)| Some((crd, resource.as_deref()?)));
        let pairs: Vec<_> = pairs.filter(|(_, resource)| plan.kinds.iter().any(|it| it == resource)).collect();
        // Which nested members there are shows only once the fields are matched, so that is first rehearsed.
        let rehearse = |(crd, resource): &(&Crd, &str)| {
            let mut shaper = Shaper::new(model, &top, resource, crd).ok()?;
            shaper.shape_fields();
            Some(shaper.spellings)
        };
        let found = pairs.iter().filter_map(rehearse).flatten().collect();
        spellings::adopt(&mut top, model, found);

        let (mut shapers, mut notes) = (Vec::new(), self.unmatched());
        for (crd, resource) in &pairs {
            match Shaper::new(model, &top, resource, crd) {
                Ok(shaper) => shapers.push(shaper),
                Err(problem) => notes.push(format!("{} is left out, because {problem}.", crd.kind)),
            }
        }
        if shapers.is_empty() {
            return Err(broken(notes.join("\n")));
        }
        shapers.iter_mut().for_each(Shaper::shape_fields);
        let targets: Vec<_> = shapers.iter().map(Shaper::as_target).collect();
        let (mut kinds, mut files) = (Map::default(), Vec::new());
        for shaper in &mut shapers {
            shaper.shape_references(&targets, &plan.files);
            shaper.shape_validation();
            shaper.shape_columns();
            files.extend(shaper.files(&plan.files));
            kinds.keep(&shaper.theirs.kind, shaper.marked());
        }
        let left_out: Vec<_> = shapers.iter().flat_map(Shaper::notes).collect();

        top.put("kinds", kinds.clone());
        // A route goes with its last field, and its action must not stay behind.
        let is_called = |name: &str| shapers.iter().any(|shaper| shaper.operations.iter().any(|it| it == name));
        top.maps("actions").into_iter().for_each(|it| it.rekey(|name| is_called(name).then(|| name.into())));
        let checked = check(model, &top).map_err(broken)?;
        top.remove("kinds");
        let is_plain_comment = |line: &&str| line.starts_with('#') && !line.starts_with("# CHOICE");
        let start: String = plan.hints.split_inclusive('\n').take_while(is_plain_comment).collect();
        let last = plan.hints.rsplit("\n\n").next().unwrap_or_default();
        let skipped = if plan.skipped.is_empty() { String::new() } else { last.to_owned() };
        plan.hints = start + &top.text() + KINDS;
        for kind in kinds.keys() {
            let one = Map::default().with("kinds", Map::default().with(&kind, kinds.map(&kind).clone()));
            plan.hints += one.text().trim_start_matches("kinds:");
        }
        let end = notes.iter().fold(skipped, |end, note| end + &comment(note, 2));
        plan.hints += &if end.is_empty() { end } else { format!("\n{end}") };
        // Files that belong to no one kind stay as they are.
        let is_of_kind =
            |path: &str| plan.kinds.iter().any(|it| path.ends_with(&format!("/{}.yaml", it.to_lowercase())));
        files.extend(plan.files.iter().filter(|(path, _)| !is_of_kind(path)).cloned());
        (plan.kinds, plan.files, plan.checked) = (kinds.keys(), files, Some(checked));
        self.notes.extend(notes.into_iter().chain(left_out).map(|note| format!("  {note}\n")));
        Ok(())
    }

    /// What was left out, and what would break with the CRDs among `files`.
    pub fn report(&self, files: &Files) -> Result<String, Error> {
        let mut report = Report::default();
        report.add(&like::generated(files)?, &self.crds.iter().map(|(crd, _)| crd).collect::<Vec<_>>(), false);
        Ok(format!("{}\n{}", self.notes.concat(), report.text))
    }

    /// For `--list`.
    pub fn listing(&self) -> String {
        self.unmatched().iter().map(|note| format!("  {note}\n")).collect()
    }
}

fn take(resources: &mut Vec<String>, name: &str) -> Option<String> {
    resources.iter().position(|it| it.eq_ignore_ascii_case(name)).map(|index| resources.remove(index))
}

fn lacks(model: &Model, resource: &str) -> String {
    format!("{} has no resource `{resource}` for it", model.service_id)
}

fn advice(kind: &str) -> String {
    format!(
        "if `--list` without `--like` shows it under another, pass `--kinds {kind}=RESOURCE`, or else write its hints by hand"
    )
}

/// The first label of a group that Tack can give a service.
fn service_of(group: &str) -> Option<&str> {
    let is_label = |label: &&str| {
        label.starts_with(|first: char| first.is_ascii_lowercase())
            && label.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'-')
    };
    group.strip_suffix(GROUP)?.strip_suffix('.').filter(is_label)
}

/// The group that is named after the service, or else the only one, unless that is named after another.
fn group_of<'c>(crds: &'c Crds, service: &str) -> Result<&'c str, Error> {
    let model_of = |name: &str| ALIASES.iter().find(|it| it.0 == name).map_or(name, |it| it.1).replace('-', "");
    let api = |group: &str| model_of(group.split('.').next().unwrap_or_default());
    let (groups, own) = (crds.groups(), format!("{service}.{GROUP}"));
    let mut named: Vec<_> = groups.iter().copied().filter(|group| api(group) == model_of(service)).collect();
    named.sort_by_key(|group| (*group != own, service_of(group).is_none()));
    match (named.first(), &groups[..]) {
        (Some(group), _) => Ok(group),
        (None, [only]) if model::pinned_services()?.iter().all(|other| model_of(other) != api(only)) => Ok(only),
        _ => Err(crds.lacks(&own)),
    }
}

/// The hints and what they describe, or their first mistake.
fn check(model: &Model, hints: &Map) -> Result<(Hints, Checked), String> {
    let hints = Hints::deserialize(hints.value()).map_err(|error| error.to_string())?;
    let diagnostics = Diagnostics::default();
    let checked = resolve(model, &hints, &Lock::default(), &diagnostics);
    match diagnostics.into_vec().into_iter().next() {
        Some(mistake) => Err(mistake.message),
        None => Ok((hints, checked)),
    }
}
