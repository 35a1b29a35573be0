//! `tack-generate init`: a new service's hints, examples and crate, from its model and CloudFormation's schemas.

mod differences;
mod example;
mod infer;
mod like;
pub mod plan;
mod sample;
mod skip;
pub(crate) mod yaml;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use self::like::Like;
use self::plan::{Header, Plan};
use crate::diagnostics::{Diagnostics, nearest};
use crate::model::{self, Model, ModelSource};
use crate::project::{HINTS, Project};
use crate::render::{self, Templates};
use crate::{Error, cloudformation, output, sdk};

/// Services that ACK or the AWS SDK call by another name than their model has.
const ALIASES: [(&str, &str); 7] = [
    ("cloudwatchlogs", "logs"),
    ("cognitoidentityprovider", "cognito-idp"),
    ("documentdb", "docdb"),
    ("eventbridge", "events"),
    ("opensearchservice", "opensearch"),
    ("prometheusservice", "amp"),
    ("sfn", "stepfunctions"),
];

#[derive(clap::Args)]
pub struct Options {
    /// The service, as the AWS CLI names it: dynamodb, logs, stepfunctions
    service: String,
    /// The kinds to write [default: all that can be managed]
    #[arg(long, value_name = "KIND", value_delimiter = ',', num_args = 1..)]
    kinds: Vec<String>,
    /// A folder or file with CRDs that you run, whose group, kinds, fields and references the hints are to have.
    /// `--kinds` then names those kinds, as KIND or as KIND=RESOURCE
    #[arg(long, value_name = "DIR")]
    like: Option<PathBuf>,
    /// Only lists the resources, and writes nothing
    #[arg(long)]
    list: bool,
    /// A botocore or Smithy model to use in place of the pinned one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The version of the service's SDK crate [default: the newest]
    #[arg(long, value_name = "VERSION")]
    sdk: Option<String>,
    /// Outside Tack's workspace, where tack-runtime comes from
    #[arg(long, value_name = "PATH|GIT URL")]
    runtime: Option<String>,
    /// A folder whose templates replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
}

/// Adds the service to the project at `root`, and returns what to tell the user. On failure it writes nothing.
pub fn run(root: &Path, options: &Options) -> Result<String, Error> {
    let project = Project::at(root);
    let (mut header, mut model) = load(options)?;
    let like = options.like.as_deref().map(|path| Like::read(path, &options.kinds, &model, &mut header));
    let mut like = like.transpose()?;
    let kinds = like.as_ref().map_or_else(|| named_kinds(&model, &options.kinds), |like| Ok(like.resources()))?;
    let wanted = |kind: &str| kinds.is_empty() || kinds.iter().any(|it| it == kind);
    if options.list {
        return Ok(listing(&plan::plan(&model, &header, wanted)?) + &like.map(|it| it.listing()).unwrap_or_default());
    }
    let folder = project.folder(&header.service);
    refuse_to_replace(root, &folder.join(HINTS))?;
    header.runtime = runtime(&project, options.runtime.as_deref())?;
    let templates = Templates::load(options.templates.as_deref())?;

    let krate = sdk::crate_for(&model, options.sdk.as_deref())?;
    let operations = model.operations.keys().cloned().collect();
    sdk::prune(&mut model, &krate, &operations)?;
    header.sdk = Some(krate.version.clone());
    let mut plan = plan::plan(&model, &header, wanted)?;
    if plan.kinds.is_empty() || plan.kinds.len() < kinds.len() && !options.kinds.is_empty() {
        let problem = if options.kinds.is_empty() { "no resource" } else { "not every named resource" };
        return Err(Error::Other(format!(
            "{problem} of {} can be managed\n{}",
            header.service,
            listing(&plan).trim_end()
        )));
    }

    like.iter_mut().try_for_each(|like| like.reshape(&mut plan, &mut model))?;
    if let Some((hints, checked)) = &plan.checked {
        let findings = cloudformation::check(hints, &model, checked, &Diagnostics::default())?;
        plan.hints = differences::marked(&plan.hints, &plan.kinds, &findings.unexplained);
    }
    let mut files = plan.generate(&model, &krate, &project, &templates, true)?;
    let likeness = like.map(|like| like.report(&files)).transpose()?.unwrap_or_default();
    let mut services = project.services(&[])?;
    services.push(header.service.clone());
    services.sort();
    services.dedup();
    files.extend(render::shared(&project, &services, &templates)?);
    files.insert(folder.join(HINTS), plan.hints.clone());
    for (path, text) in &plan.files {
        refuse_to_replace(root, &folder.join(path))?;
        files.insert(folder.join(path), text.clone());
    }
    output::apply(root, &output::changes(root, files, &[])?)?;
    let warning = if project.is_workspace { lock_new_crate(root) } else { None };
    let next = if project.is_workspace { "make generate build" } else { "tack-generate generate && cargo test" };
    Ok(format!(
        "{}{likeness}\nWrote {}, with {} choices to check, and the crate, which uses {} {}.\n{}After editing the hints, run: {next}\n",
        listing(&plan),
        folder.join(HINTS).display(),
        plan.hints.matches(&format!("# {}", yaml::CHOICE)).count(),
        krate.name,
        krate.version,
        warning.unwrap_or_default(),
    ))
}

fn load(options: &Options) -> Result<(Header, Model), Error> {
    let service = &options.service;
    let is_name = service
        .split('-')
        .all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()));
    let mut header = Header { service: service.clone(), ..Header::default() };
    let source = match &options.model {
        Some(_) if !is_name => {
            return Err(Error::Other(format!(
                "`{service}` cannot name a service: use lower-case letters, digits and hyphens"
            )));
        }
        Some(file) => {
            header.model_file = Some(absolute(file)?);
            ModelSource::File(file.clone())
        }
        None => {
            let alias = ALIASES.iter().find(|(alias, _)| alias == service).map(|(_, name)| (*name).to_owned());
            let hyphenated =
                model::pinned_services()?.into_iter().find(|name| name != service && name.replace('-', "") == *service);
            header.model = alias.or(hyphenated);
            ModelSource::Pinned(header.model.clone().unwrap_or_else(|| service.clone()))
        }
    };
    Ok((header, model::load(&source)?))
}

/// The kinds that `--kinds` names, in any letter case.
fn named_kinds(model: &Model, names: &[String]) -> Result<Vec<String>, Error> {
    let known = plan::resources_of(model)?;
    let kind = |name: &String| {
        known.iter().find(|kind| kind.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let help = nearest(name, &known)
                .map_or_else(|| "`--list` shows what it has".into(), |kind| format!("did you mean `{kind}`?"));
            Error::Other(format!("{} has no resource `{name}`; {help}", model.service_id))
        })
    };
    let mut kinds = names.iter().map(kind).collect::<Result<Vec<_>, _>>()?;
    kinds.sort();
    kinds.dedup();
    Ok(kinds)
}

fn runtime(project: &Project, given: Option<&str>) -> Result<Option<String>, Error> {
    match (project.is_workspace, given) {
        (true, None) => Ok(None),
        (true, Some(_)) => Err(Error::Other("--runtime has no effect in Tack's workspace, which has its own".into())),
        (false, None) => Err(Error::Other(
            "outside Tack's workspace, pass --runtime with the path or git URL of Tack's source".into(),
        )),
        (false, Some(url)) if url.contains("://") => Ok(Some(url.to_owned())),
        (false, Some(path)) => absolute(Path::new(path)).map(Some),
    }
}

/// A path on the command line starts at the current folder, and one in the hints at theirs.
fn absolute(path: &Path) -> Result<String, Error> {
    let whole = path.canonicalize().map_err(Error::file(path))?;
    whole.to_str().map(str::to_owned).ok_or_else(|| Error::Other(format!("{} is not a UTF-8 path", whole.display())))
}

fn refuse_to_replace(root: &Path, path: &Path) -> Result<(), Error> {
    if root.join(path).symlink_metadata().is_ok() {
        return Err(Error::Other(format!(
            "{} exists already; edit it, or move it away to start again",
            path.display()
        )));
    }
    Ok(())
}

/// The Makefile builds with `--locked`, so the new crate must be in Cargo.lock. Returns a warning if it is not.
fn lock_new_crate(root: &Path) -> Option<String> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    let problem =
        match command.args(["update", "--workspace", "--quiet"]).current_dir(root).stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => return None,
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
    Some(format!("Cargo.lock lacks the crate, because `cargo update --workspace` failed: {problem}\n"))
}

fn listing(plan: &Plan) -> String {
    let rows = plan.kinds.iter().map(|kind| (kind, "managed".to_owned()));
    let rows: Vec<_> = rows
        .chain(
            plan.skipped
                .iter()
                .map(|it| (&it.kind, format!("skipped, because {}. {}", it.reason, it.reason.next_step()))),
        )
        .collect();
    let width = rows.iter().map(|(kind, _)| kind.len()).max().unwrap_or_default();
    if rows.is_empty() {
        return "  The model has no operation that creates a resource.\n".into();
    }
    rows.iter().fold(String::new(), |mut text, (kind, verdict)| {
        let _ = writeln!(text, "  {kind:width$}  {verdict}");
        text
    })
}
