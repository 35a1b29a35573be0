//! One kind's hints, changed a step at a time.

use tack_api::description::{Kind, Path};

use super::check;
use super::spellings::Spelling;
use crate::init::yaml::Map;
use crate::like::Crd;
use crate::model::Model;
use crate::resolve;

/// Keeps the hints within their limit. `check --like` lists the rest.
const MOST_NOTES: usize = 100;

pub struct Shaper<'a> {
    pub model: &'a Model,
    pub theirs: &'a Crd,
    /// The name under which it was inferred.
    pub resource: &'a str,
    /// The service's hints, with only the kinds that this one refers to.
    pub around: Map,
    pub hints: Map,
    /// What `hints` resolve to.
    pub kind: Kind,
    pub crd: resolve::Crd,
    pub operations: Vec<String>,
    /// Each reference as it was inferred: the field that it fills, and its hints. They come back last.
    pub inferred: Vec<(String, serde_json::Value)>,
    /// Old and new paths, as in `spec.name`.
    pub renamed: Vec<(String, String)>,
    /// Nested members that the CRD spells otherwise.
    pub spellings: Vec<Spelling>,
    /// The user's fields that have no place, with a sentence that says why and what to do.
    left_out: Vec<(String, String)>,
}

/// `path` with `new` in place of `old`, if it is that or lies below it.
pub fn moved(path: &str, old: &str, new: &str) -> Option<String> {
    path.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('.')).map(|rest| format!("{new}{rest}"))
}

/// A name without what two generators may spell differently.
pub fn folded(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// Whether both name, find and tag a resource in the same way.
fn is_as_safe(one: &Kind, other: &Kind) -> bool {
    let keys = |kind: &Kind| -> Vec<_> {
        kind.identity.iter().map(|key| (key.field.is_some(), key.read.clone(), key.created.clone())).collect()
    };
    let tags = |kind: &Kind| kind.tags.as_ref().map(|tags| (tags.create.clone(), tags.read.clone()));
    (keys(one), &one.arn, one.searches.len(), tags(one)) == (keys(other), &other.arn, other.searches.len(), tags(other))
        && (one.unique_id.is_none() || one.unique_id == other.unique_id)
}

impl<'a> Shaper<'a> {
    /// Gives the kind the CRD's names. The error says why it cannot have them.
    pub fn new(model: &'a Model, all: &Map, resource: &'a str, theirs: &'a Crd) -> Result<Self, String> {
        let mut around = all.clone();
        let (mut hints, mut inferred) = (around.map("kinds").map(resource).clone(), Vec::new());
        for field in hints.map("spec").keys() {
            inferred.extend(hints.map("spec").map(&field).remove("ref").map(|it| (field, it.value())));
        }
        around.remove("actions");
        around.put("kinds", Map::default().with(resource, hints.clone()));
        let (_, mut checked) = check(model, &around)?;
        around.put("kinds", Map::default());
        let (kind, crd) = (checked.service.kinds.remove(0), checked.crds.remove(0));
        let (operations, renamed, spellings, left_out) = Default::default();
        let mut shaper = Self {
            model,
            theirs,
            resource,
            around,
            hints,
            kind,
            crd,
            operations,
            inferred,
            renamed,
            spellings,
            left_out,
        };
        // These two may have followed from the old name.
        let (arn, unique) = (shaper.kind.arn.clone(), shaper.kind.unique_id.clone().map(|it| it.read));
        shaper.attempt(|hints| {
            let paths = [("arn", arn), ("uniqueID", unique)].into_iter().filter(|_| theirs.kind != resource);
            paths.for_each(|(key, path)| path.iter().for_each(|path| hints.put(key, path.as_str())));
        })?;
        if shaper.kind.plural != theirs.plural {
            let plural = shaper.attempt(|hints| hints.put("plural", &theirs.plural));
            shaper.or_leave_out("the plural", plural, "choose another under `plural`");
        }
        for name in &theirs.short_names {
            let added = shaper.attempt(|hints| hints.push("shortNames", name));
            shaper.or_leave_out("a short name", added, "choose another under `shortNames`");
        }
        Ok(shaper)
    }

    /// Keeps the change if the hints hold with it. The error says why they do not.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Map)) -> Result<(), String> {
        self.attempt_if(change, |_| true)
    }

    /// Likewise, if what they then describe is also `right`.
    pub fn attempt_if(&mut self, change: impl FnOnce(&mut Map), right: impl Fn(&Kind) -> bool) -> Result<(), String> {
        let (mut hints, mut all) = (self.hints.clone(), self.around.clone());
        change(&mut hints);
        all.map("kinds").put(&self.theirs.kind, hints.clone());
        let (_, checked) = check(self.model, &all)?;
        let mut kinds = checked.service.kinds.into_iter().zip(checked.crds);
        let (kind, crd) = kinds
            .find(|(kind, _)| kind.kind == self.theirs.kind && is_as_safe(&self.kind, kind) && right(kind))
            .ok_or("that would change how the resource is named, found or written")?;
        (self.hints, self.kind, self.crd) = (hints, kind, crd);
        self.operations = checked.service.operations.into_keys().collect();
        Ok(())
    }

    pub fn leave_out(&mut self, what: &str, because: &str, next: &str) {
        self.note(what, &format!("is left out, because {because}; {next}"));
    }

    pub fn note(&mut self, what: &str, rest: &str) {
        match self.left_out.len() {
            ..MOST_NOTES => self.left_out.push((what.into(), format!("{what} {rest}."))),
            MOST_NOTES => self.left_out.push((what.into(), "more is left out, which `check --like` lists.".into())),
            _ => {}
        }
    }

    pub fn or_leave_out(&mut self, what: &str, result: Result<(), String>, next: &str) {
        if let Err(because) = result {
            self.leave_out(what, &because, next);
        }
    }

    /// Whether the resource is named by this field of the spec, or looked for by it.
    pub fn is_needed_to_find(&self, field: &str) -> bool {
        let is_key = self.kind.identity.iter().any(|key| key.field == Some(Path::new(field)));
        is_key || self.hints.value()["find"].to_string().contains(&format!("\"spec.{field}\""))
    }

    pub fn shape_columns(&mut self) {
        for column in &self.theirs.columns {
            if self.crd.columns.iter().all(|own| own.json_path != column.json_path) {
                let hints =
                    Map::default().with("name", &column.name).with("path", column.json_path.trim_start_matches('.'));
                // A column of a field that was left out needs no word of its own.
                let _ = self.attempt(|all| all.push("columns", hints.with_some("wide", column.wide.then_some(true))));
            }
        }
    }

    /// The hints, with a choice for each thing that was left out.
    pub fn marked(&self) -> Map {
        let mut hints = self.hints.clone();
        for emptied in ["reads", "status"] {
            if hints.get_mut(emptied).is_some_and(|it| it.value() == serde_json::json!({})) {
                hints.remove(emptied);
            }
        }
        // It stays last, where its differences are added.
        hints.remove("cloudFormation").into_iter().for_each(|it| hints.keep("cloudFormation", it));
        for (what, note) in &self.left_out {
            let is_status = what.starts_with("status") && hints.get_mut("status").is_some();
            hints.choice(if is_status { "status" } else { "spec" }, format!("Unlike in your CRD, {note}"));
        }
        hints
    }

    pub fn notes(&self) -> Vec<String> {
        self.left_out.iter().map(|(_, note)| format!("{}: {note}", self.theirs.kind)).collect()
    }
}
