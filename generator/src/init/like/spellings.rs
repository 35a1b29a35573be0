//! Nested members that a CRD spells otherwise, as `type_` for `type`. Only the service's `rename` reaches those.

use std::collections::BTreeSet;

use super::check;
use crate::diagnostics::Diagnostics;
use crate::hints::Hints;
use crate::init::yaml::Map;
use crate::model::Model;
use crate::resolve::rename;

/// The shape, its member's key, and the CRD's spelling of that.
pub type Spelling = (String, String, String);

/// Adds to `rename` each spelling with which the hints still hold, and applies it to the model.
pub fn adopt(hints: &mut Map, model: &mut Model, found: BTreeSet<Spelling>) {
    for (shape, old, new) in found {
        // What is sent and what is read back may be two shapes, which must then agree.
        let stem = ["Request", "Response", "Input", "Output"].iter().fold(&*shape, |it, end| it.trim_end_matches(end));
        for is_chosen in [&(|name: &str| name == shape) as &dyn Fn(&str) -> bool, &|name| name.starts_with(stem)] {
            let shapes = model.shapes.values().filter(|it| is_chosen(&it.name));
            let members = shapes.flat_map(|it| it.members().iter().map(move |member| (it, member)));
            let names: Vec<_> = members
                .filter(|(_, it)| it.key == old)
                .map(|(shape, it)| format!("{}.{}", shape.name, it.name))
                .collect();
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
