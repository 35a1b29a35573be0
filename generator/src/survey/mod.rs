//! `tack-generate survey`: `init` and generation for every pinned model, in memory and without compiling.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::init::plan::{Header, Plan, Skipped, plan};
use crate::model::{self, Model, ModelSource};
use crate::output::{self, Files};
use crate::project::{HINTS, Project};
use crate::render::Templates;
use crate::{Error, sdk};

#[derive(clap::Args)]
pub struct Options {
    /// The services to survey [default: all]
    services: Vec<String>,
    /// Also lists every resource, with the reason if it is skipped
    #[arg(long)]
    verbose: bool,
    /// Writes each service's hints, examples and description below this folder, for `make survey` to run
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

struct Finding {
    protocol: String,
    kinds: Vec<String>,
    skipped: Vec<Skipped>,
}

/// The figures. It is an error if any service fails or panics.
pub fn run(options: &Options) -> Result<String, Error> {
    let services = if options.services.is_empty() { model::pinned_services()? } else { options.services.clone() };
    let templates = Templates::load(None)?;
    let next = AtomicUsize::new(0);
    let work = || {
        let mine = std::iter::from_fn(|| services.get(next.fetch_add(1, Ordering::Relaxed)));
        let guarded = |name| {
            catch_unwind(AssertUnwindSafe(|| survey(name, &templates, options.into.as_deref())))
                .unwrap_or_else(|_| Err(Error::Other("it panicked".into())))
        };
        mine.map(|name| (name.as_str(), guarded(name))).collect::<Vec<_>>()
    };
    let results: BTreeMap<_, _> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..std::thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let found: Vec<_> = results.iter().filter_map(|(name, result)| Some((*name, result.as_ref().ok()?))).collect();
    let failures: Vec<_> =
        results.iter().filter_map(|(name, result)| Some(format!("{name}: {}", result.as_ref().err()?))).collect();
    let report = report(&found, failures.len(), options.verbose).unwrap_or_default();
    if failures.is_empty() {
        Ok(report)
    } else {
        Err(Error::Other(format!("some services failed\n{}\n\n{report}", failures.join("\n"))))
    }
}

fn survey(service: &str, templates: &Templates, into: Option<&Path>) -> Result<Finding, Error> {
    let model = model::load(&ModelSource::Pinned(service.to_owned()))?;
    let plan = plan(&model, &Header { service: service.to_owned(), ..Header::default() }, |_| true)?;
    if !plan.kinds.is_empty() {
        // No crate is fetched, so the model is taken as it is.
        let krate = sdk::Crate { name: sdk::crate_name(&model), version: "0.0.0".into() };
        let project = Project { root: Path::new("").into(), is_workspace: true };
        let generated = plan.generate(&model, &krate, &project, templates, false)?;
        into.map(|folder| write(&folder.join(service), &model, &plan, &generated)).transpose()?;
    }
    Ok(Finding { protocol: model.protocol, kinds: plan.kinds, skipped: plan.skipped })
}

/// `members.json` tells how the engine spells each of the model's members, which an SDK adapter would know.
fn write(folder: &Path, model: &Model, plan: &Plan, generated: &Files) -> Result<(), Error> {
    let members = model.shapes.values().flat_map(|shape| shape.members());
    let members: BTreeMap<_, _> = members.map(|member| (&member.name, &member.key)).collect();
    let mut files: Files = plan.files.iter().map(|(path, text)| (path.into(), text.clone())).collect();
    files.insert("members.json".into(), serde_json::json!(members).to_string());
    files.insert(HINTS.into(), plan.hints.clone());
    let description = generated.iter().filter(|(path, _)| path.ends_with("description.json"));
    files.extend(description.map(|(_, text)| ("description.json".into(), text.clone())));
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    output::apply(folder, &output::changes(folder, files, &[])?)
}

fn report(found: &[(&str, &Finding)], failed: usize, verbose: bool) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    let (mut protocols, mut reasons) = (BTreeMap::<&str, [usize; 4]>::new(), BTreeMap::<String, usize>::new());
    for (service, Finding { protocol, kinds, skipped }) in found {
        for row in [protocol.as_str(), "all"] {
            let counts = [1, usize::from(!kinds.is_empty()), kinds.len(), skipped.len()];
            protocols.entry(row).or_default().iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        for Skipped { reason, .. } in skipped {
            *reasons.entry(reason.to_string().split(':').next().unwrap_or_default().into()).or_default() += 1;
        }
        if verbose {
            kinds.iter().try_for_each(|kind| writeln!(text, "{service} {kind}: generated"))?;
            skipped
                .iter()
                .try_for_each(|it| writeln!(text, "{service} {}: skipped, because {}", it.kind, it.reason))?;
        }
    }
    writeln!(
        text,
        "Models of botocore {}: {} surveyed, {failed} failed\n",
        model::PINNED_VERSION,
        found.len() + failed
    )?;
    writeln!(text, "{:20} {:>9} {:>12} {:>10} {:>8}", "Protocol", "Services", "With a kind", "Generated", "Skipped")?;
    for (protocol, [services, with_kind, generated, skipped]) in protocols {
        writeln!(text, "{protocol:20} {services:>9} {with_kind:>12} {generated:>10} {skipped:>8}")?;
    }
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    writeln!(text, "\nSkipped  Because")?;
    reasons.iter().try_for_each(|(reason, count)| writeln!(text, "{count:>7}  {reason}"))?;
    Ok(text)
}
