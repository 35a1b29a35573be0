//! The command line of the generator.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use tack_generate::project::{Overrides, Project};
use tack_generate::render::Templates;
use tack_generate::{Error, diagnostics, explain, hints, init, like, migrate, output, survey, trial};

/// Generates Kubernetes controllers from AWS API models and hints.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// The folder to work in: Tack's workspace, or one with a generator.yaml
    #[arg(short = 'C', long, global = true, default_value = ".", value_name = "DIR")]
    root: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Adds a service: infers its hints from the model, and writes them with examples and the crate
    Init(init::Options),
    /// Writes each service's crate, CRDs, chart, IAM policy and reference page
    Generate(Selection),
    /// Writes nothing, and fails if `generate` would change a file or if the hints disagree with CloudFormation
    Check {
        #[command(flatten)]
        selection: Selection,
        /// Lists instead what differs from the CRDs in this folder or file, and fails if that would break something
        #[arg(long, value_name = "DIR")]
        like: Option<PathBuf>,
    },
    /// Builds the controller, takes each kind through a life on the local stack, and names the hints at fault
    Try(trial::Options),
    /// Shows where each field of a kind is read from, and what an edit calls
    Explain { service: String, kind: String },
    /// Rewrites hints of format 1 in the present format, and says which hooks are then to be written
    Migrate {
        /// The services to rewrite [default: all]
        services: Vec<String>,
    },
    /// Prints the JSON Schema of the hints
    Schema,
    /// Tries `init` and generation on every pinned model, without writing or compiling
    Survey(survey::Options),
}

#[derive(Args)]
struct Selection {
    /// The services to generate [default: all]
    services: Vec<String>,
    /// A folder whose templates replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
    /// A botocore or Smithy model to use in place of the one that the hints name
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Outside Tack's workspace, where tack-runtime comes from, in place of what the hints say
    #[arg(long, value_name = "PATH|GIT URL")]
    runtime: Option<String>,
}

fn changes(
    project: &Project,
    selection: Selection,
    against_cloudformation: bool,
) -> Result<Vec<output::Change>, Error> {
    let templates = Templates::load(selection.templates.as_deref())?;
    let overrides = Overrides { model: selection.model, runtime: selection.runtime, against_cloudformation };
    let generated = project.generate(&selection.services, &overrides, &templates)?;
    generated.notes.iter().for_each(|note| eprintln!("note: {note}"));
    generated.changes(&project.root)
}

fn run(cli: Cli) -> Result<String, Error> {
    match cli.command {
        Command::Init(options) => init::run(&cli.root, &options),
        Command::Survey(options) => survey::run(&options),
        Command::Generate(selection) => {
            let project = Project::open(&cli.root)?;
            let changes = changes(&project, selection, false)?;
            output::apply(&project.root, &changes)?;
            Ok(format!("{} generated files changed\n", changes.len()))
        }
        Command::Try(options) => trial::run(&cli.root, &options),
        Command::Check { selection, like: Some(crds) } => {
            let templates = Templates::load(selection.templates.as_deref())?;
            let overrides = Overrides { model: selection.model, runtime: selection.runtime, ..Overrides::default() };
            like::check(&Project::open(&cli.root)?, &selection.services, &overrides, &templates, &crds)
        }
        Command::Check { selection, like: None } => match &changes(&Project::open(&cli.root)?, selection, true)?[..] {
            [] => Ok("the generated files are up to date\n".into()),
            stale => {
                let paths: String = stale.iter().map(|change| format!("\n  {}", change.path.display())).collect();
                Err(Error::Other(format!("these generated files are stale; run `tack-generate generate`:{paths}")))
            }
        },
        Command::Explain { service, kind } => explain::text(&Project::open(&cli.root)?.check(&service)?, &kind),
        Command::Migrate { services } => migrate::run(&Project::open(&cli.root)?, &services),
        Command::Schema => Ok(format!("{:#}\n", hints::json_schema())),
    }
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| error.exit());
    match run(cli) {
        Ok(text) => {
            // A reader that has gone away, as `head` does, is no failure.
            let _ = std::io::stdout().write_all(text.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            error.to_string().lines().for_each(|line| eprintln!("{}", diagnostics::shortened(line)));
            ExitCode::FAILURE
        }
    }
}
