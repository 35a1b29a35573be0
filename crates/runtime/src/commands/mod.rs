//! The command line: running the controller, and each subcommand.

mod crds;
mod import;
mod managers;
mod plan;
#[doc(hidden)]
pub mod protocol;
mod reading;
mod run;

use std::error::Error;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tack_api::description::{FORMAT, Service};

use crate::config::{Config, Flags, go_style};
use crate::{Controller, export};

/// Why a command stopped. It is printed, and the process exits with 1.
pub type Failure = Box<dyn Error>;

#[derive(Parser)]
#[command(args_override_self = true)]
pub struct Cli {
    #[command(flatten)]
    pub flags: Flags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print this controller's CRDs
    Crds,
    /// Print the description of this controller's kinds, as JSON
    Describe,
    /// Read Lists of objects in JSON from standard input, and print what a reconcile would do to each, as JSON
    Plan {
        /// The kubeconfig context to use
        #[arg(long, value_name = "NAME")]
        context: Option<String>,
        #[command(flatten)]
        impersonation: protocol::Impersonation,
    },
    /// Print the account's resources, as one line of JSON for each kind
    Import {
        /// List only these kinds, comma-separated
        #[arg(long, value_name = "KINDS", value_delimiter = ',')]
        kind: Vec<String>,
    },
    #[command(name = export::FILTER_COMMAND, hide = true)]
    EvaluateFilter,
}

impl Cli {
    pub fn read(
        service: &Service,
        version: &'static str,
        words: impl Iterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let about = format!("Manages the AWS resources that objects in {} describe", service.group);
        let command = Self::command().name(format!("tack-{}-controller", service.name)).version(version).about(about);
        Self::from_arg_matches(&command.mut_args(go_style).try_get_matches_from(words)?)
    }
}

pub fn dispatch_by_name(controllers: &[(&str, Controller)]) -> Result<ExitCode, Failure> {
    // A controller starts itself for this with an empty environment.
    if std::env::args_os().nth(1).is_some_and(|word| word == export::FILTER_COMMAND) {
        export::serve_filter()?;
        return Ok(ExitCode::SUCCESS);
    }
    let wanted = std::env::var_os("TACK_SERVICE").unwrap_or_default();
    let Some((_, controller)) = controllers.iter().find(|(name, _)| wanted == *name) else {
        let names: Vec<_> = controllers.iter().map(|(name, _)| *name).collect();
        return Err(format!("TACK_SERVICE is {wanted:?}; set it to the controller to run: {}", names.join(", ")).into());
    };
    dispatch(*controller)
}

pub fn dispatch(controller: Controller) -> Result<ExitCode, Failure> {
    let service = describe(controller)?;
    let cli = match Cli::read(service, controller.version, std::env::args_os()) {
        Ok(cli) => cli,
        Err(error) => {
            // Help and the version come this way too. clap would exit with 2, where ACK's contract says 1.
            let _ = error.print();
            return Ok(if error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
        }
    };
    match cli.command {
        None => block_on(run::run(controller, service, configure(&cli.flags, controller, service)?))?,
        Some(Command::Crds) => crds::print(controller)?,
        Some(Command::Describe) => protocol::describe(controller.description)?,
        Some(Command::Plan { context, impersonation }) => {
            return Ok(protocol::conclude(block_on(plan::run(controller, service, cli.flags, context, impersonation))));
        }
        Some(Command::Import { kind }) => {
            return Ok(protocol::conclude(block_on(import::run(controller, service, cli.flags, kind))));
        }
        Some(Command::EvaluateFilter) => export::serve_filter()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The description and the configuration last as long as the process, so they are leaked rather than counted.
fn describe(controller: Controller) -> Result<&'static Service, Failure> {
    let advice = "generate the service again with the tack-generate of this runtime's version";
    let service: Service = serde_json::from_str(controller.description)
        .map_err(|error| format!("the service's description cannot be read ({error}): {advice}"))?;
    if service.format != FORMAT {
        return Err(format!("the service's description has format {}, not {FORMAT}: {advice}", service.format).into());
    }
    Ok(Box::leak(Box::new(service)))
}

fn configure(flags: &Flags, controller: Controller, service: &Service) -> Result<&'static Config, Failure> {
    Ok(Box::leak(Box::new(Config::new(flags, service, controller.version)?)))
}

/// One thread is enough for work that mostly waits, and each further one costs a stack and an allocator arena.
fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(8).build()?;
    let result = runtime.block_on(work);
    // A hung DNS lookup must not hold up the exit.
    runtime.shutdown_background();
    result
}
