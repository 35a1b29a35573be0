//! `plan`: what the controllers would do, by their own planner.

mod deletions;
mod diff;
mod enums;
mod markdown;
mod overlay;
mod owners;
mod planners;
mod preview;
mod prune;
mod render;
mod subjects;
mod unsettled;

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use serde::Serialize;
use tack_runtime::api::description::is_default;
use tack_runtime::engine::{Change, PreviewAction as Action, Step};
use tack_runtime::protocol::Key;

use self::planners::Outcome;
use self::preview::Preview;
use self::prune::Scope;
use self::subjects::{Origin, Subjects};
use crate::Result;
use crate::args::{Common, Format, PlanArgs};
use crate::catalog::Catalog;
use crate::graph::{Entry, title};
use crate::output::{self, some_of};

const HAS_CHANGES: u8 = 2;

#[derive(Serialize)]
struct Report<'p> {
    summary: BTreeMap<Action, usize>,
    objects: &'p [Row<'p>],
    #[serde(skip_serializing_if = "Option::is_none")]
    prune: Option<&'p Scope>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    with_namespace: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'p> {
    #[serde(flatten)]
    key: &'p Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'p String>,
    changed: bool,
    action: Action,
    changes: &'p [Change],
    calls: &'p [Step],
    messages: &'p [String],
    /// The manifests lack it.
    #[serde(skip_serializing_if = "is_default")]
    pruned: bool,
    /// It was not asked for, and refers to these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    because: Vec<&'p Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data_loss: Option<&'p String>,
    /// Its messages say for what.
    #[serde(skip_serializing_if = "is_default")]
    deletion_waits: bool,
    /// It stays, and refers to these, which go.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    dangling: BTreeSet<&'p Key>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip)]
    preview: &'p Preview,
    #[serde(skip)]
    entry: &'p Entry,
}

impl<'p> Row<'p> {
    fn new(subjects: &'p Subjects, Outcome { place, preview, because, notes }: &'p Outcome) -> Self {
        let entries = &subjects.graph.entries;
        let entry = &entries[*place];
        let stays = !entry.object.is_deleting();
        let going = subjects.graph.targets(*place).filter(|target| stays && entries[*target].object.is_deleting());
        // A value that AWS holds already needs no note.
        let may_send = stays && !preview.is_empty(entry);
        Self {
            key: &entry.key,
            source: subjects.sources.get(&entry.key),
            changed: !preview.is_empty(entry),
            action: preview.action,
            changes: &preview.changes,
            calls: &preview.steps,
            messages: &preview.messages,
            pruned: subjects.origins[*place] == Origin::Pruned,
            because: because.iter().map(|target| &entries[*target].key).collect(),
            data_loss: preview.data_loss.as_ref(),
            deletion_waits: preview.held && !preview.fails(),
            dangling: going.map(|target| &entries[target].key).collect(),
            notes: [if may_send { enums::notes(entry) } else { Vec::new() }, notes.clone()].concat(),
            preview,
            entry,
        }
    }

    /// Whether there is more to say of it than that it stays as it is.
    fn is_news(&self) -> bool {
        self.changed || !self.dangling.is_empty() || !self.notes.is_empty()
    }
}

pub async fn run(catalog: Catalog, common: &Common, args: PlanArgs) -> Result<ExitCode> {
    let subjects = if args.selection.has_manifests() {
        Subjects::of_manifests(catalog, common, &args).await?
    } else {
        Subjects::of_cluster(catalog, common, &args).await?
    };
    let mut outcomes = planners::preview_all(&subjects, common, &args.controller).await?;
    let depths = subjects.graph.depths();
    // Targets come first. What is pruned comes last, and there the dependants lead, as they do when deleted.
    outcomes.sort_by_key(|&Outcome { place, .. }| {
        let is_pruned = subjects.origins[place] == Origin::Pruned;
        let depth = if is_pruned { usize::MAX - depths[place] } else { depths[place] };
        (&subjects.graph.entries[place].key.namespace, depth)
    });
    let mut rows: Vec<_> = outcomes.iter().map(|outcome| Row::new(&subjects, outcome)).collect();
    let previews: BTreeMap<_, _> = outcomes.iter().map(|it| (it.place, &it.preview)).collect();
    let doubtful = deletions::doubtful(&subjects.graph, |place| previews.get(&place).copied());
    for (row, outcome) in rows.iter_mut().zip(&outcomes) {
        let Some(first) = doubtful.get(&outcome.place) else { continue };
        let names: Vec<_> = first.iter().map(|place| title(&subjects.graph.entries[*place].key, false)).collect();
        row.notes.push(format!("what is in the way may go with {}, which would be deleted first", some_of(&names)));
    }
    if let Some(cause) = subjects.unseen.as_ref().filter(|_| rows.iter().any(|row| row.changed)) {
        output::warn(&format!("more objects may change, and a deletion may wait for more: {cause}"));
    }
    let report = Report {
        summary: tally(&rows),
        objects: &rows,
        prune: subjects.pruned.as_ref(),
        warnings: output::warnings(),
        with_namespace: args.selection.all_namespaces
            || rows.windows(2).any(|pair| pair[0].key.namespace != pair[1].key.namespace),
    };
    output::print(&match common.output {
        Some(Format::Markdown) => markdown::comment(&report, args.show_inputs),
        Some(format) => output::encode(format, &report)?,
        None => render::page(&report, &args),
    })?;
    Ok(if rows.iter().any(|row| row.preview.fails()) {
        ExitCode::FAILURE
    } else if rows.iter().any(|row| row.changed) {
        HAS_CHANGES.into()
    } else {
        ExitCode::SUCCESS
    })
}

fn tally(rows: &[Row<'_>]) -> BTreeMap<Action, usize> {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.preview.action).or_default() += 1);
    counts
}
