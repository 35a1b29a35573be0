//! What differs between a CRD of the hints and the one that a user runs.

use tack_api::names::{STATUS_EXPANDED, STATUS_STATE, VARIABLES};

use super::crd::{Crd, Node};

/// Status fields that the engine fills for every kind.
pub const COMMON_STATUS: [&str; 6] =
    ["ackResourceMetadata", "conditions", STATUS_EXPANDED, STATUS_STATE, "lateInitialized", "observedGeneration"];

#[derive(Default)]
pub struct Comparison {
    /// What would refuse or lose something that works with the user's CRD.
    pub breaking: Vec<String>,
    pub harmless: Vec<String>,
    /// The user's fields at any depth, without those that every kind has. A reference or a Secret's key is one.
    pub fields: usize,
    /// Those of them that the hints have, with a type that takes the same values.
    pub matching: usize,
}

pub fn is_same(one: &Crd, other: &Crd) -> bool {
    [(one, other), (other, one)].into_iter().all(|(ours, theirs)| compare(ours, theirs).breaking.is_empty())
}

pub fn count_fields(crd: &Crd) -> usize {
    let fields = [crd.spec.descendants("spec"), crd.status.descendants("status")].concat();
    fields.iter().filter(|(path, _)| !is_common(path)).count()
}

fn is_common(path: &str) -> bool {
    match path.split('.').collect::<Vec<_>>()[..] {
        ["spec", name, ..] => name == VARIABLES,
        [_, name, ..] => COMMON_STATUS.contains(&name),
        _ => false,
    }
}

pub fn compare(ours: &Crd, theirs: &Crd) -> Comparison {
    let mut found = Comparison { fields: count_fields(theirs), ..Comparison::default() };
    for (what, own, other) in [("plural", &ours.plural, &theirs.plural), ("scope", &ours.scope, &theirs.scope)] {
        if own != other {
            found.breaking.push(format!("the {what} is {own}, and yours is {other}"));
        }
    }
    for (what, own, other) in
        [("version", &ours.versions, &theirs.versions), ("short name", &ours.short_names, &theirs.short_names)]
    {
        let lacking = other.iter().filter(|it| !own.contains(it));
        found.breaking.extend(lacking.map(|it| format!("the {what} {it} is missing")));
        found.harmless.extend(own.iter().filter(|it| !other.contains(it)).map(|it| format!("the {what} {it} is new")));
    }
    for column in theirs.columns.iter().filter(|it| ours.columns.iter().all(|own| own.json_path != it.json_path)) {
        found.harmless.push(format!("the column {} is missing", column.name));
    }
    for (path, (group, kind)) in &theirs.targets {
        if let Some((own_group, own_kind)) = ours.targets.get(path).filter(|own| own.0 != *group || own.1 != *kind) {
            found.breaking.push(format!("spec.{path} refers to {own_kind}.{own_group}, and yours to {kind}.{group}"));
        }
    }
    found.nodes(&ours.spec, &theirs.spec, "spec");
    found.nodes(&ours.status, &theirs.status, "status");
    found
}

/// Whether every value of the user's type is one of ours, leaving their members aside.
pub fn takes(ours: &Node, theirs: &Node) -> bool {
    match (ours.r#type, theirs.r#type) {
        ("document", _) | ("number", "integer") | ("string", "timestamp" | "blob") => true,
        _ if ours.is_reference() != theirs.is_reference() || ours.is_secret() != theirs.is_secret() => false,
        (own, other) => own == other && ours.item.iter().zip(&theirs.item).all(|(own, other)| takes(own, other)),
    }
}

impl Comparison {
    fn nodes(&mut self, ours: &Node, theirs: &Node, path: &str) {
        if path.starts_with("spec") {
            self.validation(ours, theirs, path);
        }
        if let (Some(own), Some(other)) = (&ours.item, &theirs.item) {
            return self.nodes(own, other, path);
        }
        if theirs.is_open && !ours.is_open {
            self.breaking.push(format!("{path} drops members that it does not list, and yours keeps them"));
        }
        for (name, other) in &theirs.members {
            let path = format!("{path}.{name}");
            let sort = if other.is_reference() { "the reference " } else { "" };
            match ours.members.get(name) {
                _ if is_common(&path) => {}
                None if ours.is_open => self.matching += 1 + other.descendants("").len(),
                None => self.breaking.push(format!("{sort}{path} is missing")),
                Some(own) => self.member(own, other, &path),
            }
        }
        for (name, own) in ours.members.iter().filter(|(name, _)| !theirs.members.contains_key(*name)) {
            let path = format!("{path}.{name}");
            match own.required {
                _ if is_common(&path) => {}
                true => self.breaking.push(format!("{path} is new, and required")),
                false => self.harmless.push(format!("{path} is new")),
            }
        }
    }

    fn member(&mut self, ours: &Node, theirs: &Node, path: &str) {
        let (own, other, fits) = (ours.type_name(), theirs.type_name(), takes(ours, theirs));
        if own != other {
            let list = if fits { &mut self.harmless } else { &mut self.breaking };
            list.push(format!("{path} has the type {own}, and yours has {other}"));
        }
        match (ours.required, theirs.required) {
            (true, false) => self.breaking.push(format!("{path} is required, and yours is optional")),
            (false, true) => self.harmless.push(format!("{path} is optional, and yours is required")),
            _ => {}
        }
        if fits {
            let with_this = self.matching + 1;
            self.nodes(ours, if ours.item.is_none() { theirs.innermost() } else { theirs }, path);
            self.matching = if theirs.is_reference() || theirs.is_secret() { with_this } else { self.matching + 1 };
        }
    }

    fn validation(&mut self, ours: &Node, theirs: &Node, path: &str) {
        let stricter = ours.constraints.iter().filter(|it| !theirs.constraints.contains(it));
        self.breaking.extend(stricter.map(|it| format!("{path} is stricter, with the {it}")));
        let looser = theirs.constraints.iter().filter(|it| !ours.constraints.contains(it));
        self.harmless.extend(looser.map(|it| format!("{path} is looser, without your {it}")));
        if let Some(default) = theirs.default.as_ref().filter(|_| ours.default != theirs.default) {
            self.breaking.push(format!("{path} lacks your default {default}"));
        }
    }
}
