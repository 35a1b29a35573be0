//! `plan`: what the controllers would do, by their own planner.

mod diff;
mod overlay;
mod owners;
mod planners;
mod preview;
mod render;
mod subjects;

use std::collections::BTreeMap;
use std::process::ExitCode;

use serde::Serialize;
use tack_runtime::engine::{Change, PreviewAction as Action, Step};
use tack_runtime::protocol::Key;

use self::preview::Preview;
use self::subjects::Subjects;
use crate::args::{Common, PlanArgs};
use crate::catalog::Catalog;
use crate::graph::Entry;
use crate::{Result, output};

const HAS_CHANGES: u8 = 2;

#[derive(Serialize)]
struct Report<'p> {
    summary: BTreeMap<Action, usize>,
    objects: &'p [Row<'p>],
}

#[derive(Serialize)]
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
    #[serde(skip)]
    preview: &'p Preview,
    #[serde(skip)]
    entry: &'p Entry,
}

pub async fn run(catalog: Catalog, common: &Common, args: PlanArgs) -> Result<ExitCode> {
    let subjects = if args.selection.has_manifests() {
        Subjects::of_manifests(catalog, common, &args.selection).await?
    } else {
        Subjects::of_cluster(catalog, common, &args.selection).await?
    };
    let previews = planners::preview_all(&subjects, common, &args.controller).await?;
    let mut ordered: Vec<_> =
        subjects.graph.depths().into_iter().zip(subjects.graph.entries.iter().zip(&previews)).collect();
    ordered.sort_by_key(|(depth, (entry, _))| (&entry.key.namespace, *depth));
    let rows: Vec<_> = ordered
        .into_iter()
        .map(|(_, (entry, preview))| {
            let key = &entry.key;
            Row {
                key,
                source: subjects.sources.get(key),
                changed: !preview.is_empty(entry),
                action: preview.action,
                changes: &preview.changes,
                calls: &preview.steps,
                messages: &preview.messages,
                preview,
                entry,
            }
        })
        .collect();
    output::print(&match common.output {
        Some(format) => output::encode(format, &Report { summary: tally(&rows), objects: &rows })?,
        None => render::page(&rows, args.selection.all_namespaces || subjects.graph.spans_namespaces(), &args),
    })?;
    Ok(if previews.iter().any(Preview::fails) {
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
