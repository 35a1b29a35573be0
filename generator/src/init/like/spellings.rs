//! Nested members that a CRD spells otherwise, as `type_` for `type`. Only the service's `rename` reaches those.

use std::collections::BTreeSet;

use super::check;
use super::shaper::folded;
use crate::diagnostics::Diagnostics;
use crate::hints::Hints;
use crate::init::yaml::Map;
use crate::like::{Crd, Node};
use crate::model::Model;
use crate::resolve::{Schema, rename};

/// The shape, its member's key, and the CRD's spelling of that.
type Spelling = (String, String, String);

/// Adds to `rename` each spelling with which the hints still hold, and applies it to the model.
pub fn adopt(hints: &mut Map, model: &mut Model, pairs: &[(&Crd, &str)]) {
    let Ok((_, checked)) = check(model, hints) else { return };
    let mut found = BTreeSet::new();
    for (kind, ours) in checked.service.kinds.iter().zip(&checked.crds) {
        for (theirs, _) in pairs.iter().filter(|(_, resource)| *resource == kind.kind) {
            collect(&ours.spec, &theirs.spec, &mut found);
            collect(&ours.status, &theirs.status, &mut found);
        }
    }
    for (shape, old, new) in found {
        // What is sent and what is read back may be two shapes, which must then agree.
        let stem = ["Request", "Response", "Input", "Output"].iter().fold(&*shape, |it, end| it.trim_end_matches(end));
        for is_chosen in [&(|name: &str| name == shape) as &dyn Fn(&str) -> bool, &|name| name.starts_with(stem)] {
            let shapes = model.shapes.values().filter(|it| is_chosen(&it.name));
            let members = shapes.flat_map(|it| it.members().iter().map(move |member| (it, member)));
            let names: Vec<_> =
                members.filter(|(_, it)| it.key == old).map(|(shape, it)| format!("{}.{}", shape.name, it.name)).collect();
            if spell(model, &names, &new) && check(model, hints).is_ok() {
                names.iter().for_each(|name| hints.map("rename").put(name, &new));
                break;
            }
            spell(model, &names, &old);
        }
    }
}

fn spell(model: &mut Model, names: &[String], key: &str) -> bool {
    let hints = Hints { rename: names.iter().map(|name| (name.clone(), key.into())).collect(), ..Hints::default() };
    let diagnostics = Diagnostics::default();
    rename(model, &hints, &diagnostics);
    diagnostics.is_empty()
}

fn collect(ours: &Schema, theirs: &Node, found: &mut BTreeSet<Spelling>) {
    let (ours, theirs) = (ours.innermost(), theirs.innermost());
    for (name, own) in &ours.members {
        let respelled = || theirs.members.iter().find(|(it, _)| folded(it) == folded(name) && !ours.members.contains_key(*it));
        let Some((spelling, other)) = theirs.members.get_key_value(name).or_else(respelled) else { continue };
        found.extend(ours.shape.iter().filter(|_| spelling != name).map(|it| (it.clone(), name.clone(), spelling.clone())));
        collect(own, other, found);
    }
}
