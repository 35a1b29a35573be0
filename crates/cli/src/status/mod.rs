//! `status`: objects along their references, led by the reason why any of them waits. It needs no AWS credentials.

mod render;
mod report;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use tack_runtime::protocol::Key;
use tokio::time::{Instant, sleep, timeout_at};

use self::report::{Report, State};
use crate::args::{Common, Format, StatusArgs};
use crate::catalog::{Catalog, Served};
use crate::cluster::Cluster;
use crate::graph::{Graph, title};
use crate::inventory::Inventory;
use crate::manifest::Manifests;
use crate::selection::Selection;
use crate::{Error, Result, output};

/// Changes come in bursts, and one drawing serves for each.
const BURST: Duration = Duration::from_millis(200);

/// The selected objects, among all that they could refer to.
struct Scene {
    selection: Selection,
    everything: Inventory,
    /// Those that match the label selector, if there is one.
    labelled: Option<Inventory>,
    listable: Vec<Served>,
}

pub async fn run(catalog: Catalog, common: &Common, args: StatusArgs) -> Result<ExitCode> {
    let mut scene = Scene::load(catalog, common, &args).await?;
    let deadline = args.timeout.filter(|timeout| !timeout.is_zero()).map(|timeout| Instant::now() + timeout);
    let mut report = scene.report();
    if report.objects.is_empty() && !args.watch {
        if args.wait {
            return Err(Error::Usage(scene.selection.nothing_found()));
        }
        output::note(&scene.selection.nothing_found());
    }
    let (mut is_new, mut outage) = (true, None);
    let verdict = loop {
        if args.watch && is_new && !show(&report, common, &args)? && !args.wait {
            return Ok(ExitCode::SUCCESS);
        }
        match verdict(&report, &args) {
            Some(verdict) => break verdict,
            None if !args.watch => drop(output::progress(&render::headline(&report))),
            None => {}
        }
        if !scene.changes_before(deadline).await {
            break Err(Error::NotReady(format!("timed out with {}", render::headline(&report))));
        }
        if let Some(cause) = scene.everything.outage().filter(|_| outage.is_none()) {
            output::warn(&format!("{cause}; trying on"));
        }
        outage = scene.everything.outage();
        let fresh = scene.report();
        (is_new, report) = (fresh != report, fresh);
    };
    if !args.watch {
        output::progress("");
        show(&report, common, &args)?;
    }
    verdict.map(|()| ExitCode::SUCCESS)
}

/// How the command ends, if it ends here.
fn verdict(report: &Report, args: &StatusArgs) -> Option<Result<()>> {
    let terminal = report.causes.iter().find(|cause| cause.state == State::Terminal);
    let absent = report.objects.iter().find(|row| row.selected && row.state == State::Absent);
    match (args.wait, args.watch) {
        (true, _) if let Some(cause) = terminal => {
            Some(Err(Error::NotReady(format!("{} is terminal: {}", title(&cause.key, false), cause.message))))
        }
        (true, _) => report.ready.then_some(Ok(())),
        (false, true) => None,
        (false, false) => Some(
            absent.map_or(Ok(()), |row| Err(Error::NotReady(format!("{} does not exist", title(&row.key, false))))),
        ),
    }
}

/// Says whether anybody is still reading.
fn show(report: &Report, common: &Common, args: &StatusArgs) -> Result<bool> {
    let page = || render::page(report, args.selection.all_namespaces);
    output::print(&match common.output {
        Some(Format::Yaml) if args.watch => format!("---\n{}", output::encode(Format::Yaml, report)?),
        Some(format) => output::encode(format, report)?,
        None if args.watch && output::is_screen(&std::io::stdout()) => format!("{}{}", output::ERASE_SCREEN, page()),
        None if args.watch => page() + "\n",
        None if report.objects.is_empty() => String::new(),
        None => page(),
    })
}

impl Scene {
    async fn load(catalog: Catalog, common: &Common, args: &StatusArgs) -> Result<Self> {
        let manifests =
            args.selection.has_manifests().then(|| Manifests::read(catalog, &args.selection)).transpose()?;
        let cluster = Cluster::connect(common).await?;
        let selection = match manifests {
            Some(mut it) => {
                Selection::of_keys(catalog, it.place(catalog, &cluster, common).await?.into_keys().collect())
            }
            None => Selection::parse(catalog, &args.selection, &cluster.namespace)?,
        };
        let mut listable: Vec<_> = catalog.kinds().collect();
        let everything = Inventory::load(&cluster, &listable, &selection.scopes, None).await?;
        listable.retain(|served| everything.denial(&[*served]).is_none());
        if let Some(denial) = everything.denial(&selection.kinds) {
            // A part of the objects can be drawn, but cannot show that all are Ready.
            if args.wait
                || !selection.named.is_empty()
                || !selection.kinds.iter().any(|served| listable.contains(served))
            {
                return Err(Error::Cluster(denial));
            }
            output::warn(&denial);
        }
        let labelled = match &selection.labels {
            Some(labels) => Some(Inventory::load(&cluster, &selection.kinds, &selection.scopes, Some(labels)).await?),
            None => None,
        };
        Ok(Self { selection, everything, labelled, listable })
    }

    async fn changes_before(&mut self, deadline: Option<Instant>) -> bool {
        let change = async {
            match &mut self.labelled {
                Some(labelled) => tokio::select! { () = labelled.change() => {}, () = self.everything.change() => {} },
                None => self.everything.change().await,
            }
            sleep(BURST).await;
            self.labelled.iter_mut().chain([&mut self.everything]).for_each(Inventory::catch_up);
        };
        match deadline {
            Some(deadline) => timeout_at(deadline, change).await.is_ok(),
            None => {
                change.await;
                true
            }
        }
    }

    fn report(&self) -> Report {
        let graph = Graph::new(self.everything.entries());
        let labelled =
            self.labelled.as_ref().map(|it| it.entries().into_iter().map(|entry| entry.key).collect::<BTreeSet<_>>());
        let is_selected = |place: &usize| {
            let entry = &graph.entries[*place];
            self.selection.holds(entry) && labelled.as_ref().is_none_or(|keys| keys.contains(&entry.key))
        };
        let is_listed = |key: &Key| {
            self.listable.iter().any(|served| served.is(&key.group, &key.kind))
                && self.selection.scopes.iter().any(|scope| scope.as_ref().is_none_or(|name| *name == key.namespace))
        };
        let selected = (0..graph.entries.len()).filter(is_selected).collect();
        report::assess(&graph, &selected, &self.selection.absent(&graph.entries), is_listed)
    }
}
