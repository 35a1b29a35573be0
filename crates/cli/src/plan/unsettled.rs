//! Variables whose value an update may move, in a way that only AWS knows.

use tack_runtime::engine::variables::Variable;
use tack_runtime::engine::{Change, PreviewAction as Action};

use super::preview::Preview;
use crate::graph::{Entry, Graph, title};

/// Each variable of the entry that reads the status of an updated object, as that object and a note. A launch
/// template's latest version is one: the plan has only its value from before the update.
pub fn variables<'p>(
    graph: &Graph,
    place: usize,
    preview: impl Fn(usize) -> Option<&'p Preview>,
) -> Vec<(usize, String)> {
    let entry = &graph.entries[place];
    let note = |variable: Variable<'_>| {
        let target = graph.targets(place).find(|target| {
            let (key, source) = (&graph.entries[*target].key, &variable.source);
            (&key.group, &key.kind, &key.namespace, &key.name)
                == (&source.group, &source.kind, &source.namespace, &source.name)
        })?;
        let source = &graph.entries[target];
        let update = preview(target).filter(|it| matches!(it.action, Action::Update | Action::Adopt))?;
        let (name, title) = (variable.name, title(&source.key, false));
        (update.changes.iter().any(|change| !is_of_tags(source, change)) && may_move(source, variable.path))
            .then(|| (target, format!("variable {name} reads the status of {title}, which its update may change")))
    };
    Variable::all_of(&entry.object).filter(|_| !entry.object.is_deleting()).filter_map(note).collect()
}

fn is_of_tags(entry: &Entry, change: &Change) -> bool {
    entry.served.kind.tags.as_ref().is_some_and(|tags| change.field == format!("spec.{}", tags.field))
}

/// An ARN, an account, a region and an ID last as long as the resource.
fn may_move(source: &Entry, filter: &str) -> bool {
    let ids = source.served.kind.identity.iter().filter_map(|key| key.status.as_ref());
    let lasting: Vec<_> = ids.map(|path| path.name()).chain(["ackResourceMetadata"]).collect();
    filter.split(".status").skip(1).any(|rest| {
        let field = rest.strip_prefix('.').and_then(|rest| rest.split(|it: char| !it.is_alphanumeric()).next());
        field.is_none_or(|field| !lasting.contains(&field))
    })
}
