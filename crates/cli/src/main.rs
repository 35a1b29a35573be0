//! `kubectl tack`: plan, import and status.
//!
//! It links no service. It runs the controllers that it finds, asks them what needs a description, the planner or AWS
//! (see [`tack_runtime::protocol`]), and does the rest: reading manifests, joining services, and presentation.

#![forbid(unsafe_code)]

mod args;
mod catalog;
mod cluster;
mod completion;
mod controller;
mod error;
mod graph;
mod import;
mod inventory;
mod manifest;
mod output;
mod plan;
mod selection;
mod status;

use std::process::ExitCode;

use args::{Cli, Command};
use catalog::Catalog;
use clap::Parser;
use error::{Error, Result};

fn main() -> ExitCode {
    let result = if completion::is_called_by_kubectl() {
        completion::answer_kubectl()
    } else {
        match Cli::try_parse() {
            Ok(cli) => run(cli),
            Err(error) => {
                // clap would exit with 2, which a pipeline would take for a plan with changes.
                let _ = error.print();
                return if error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
            }
        }
    };
    result.unwrap_or_else(|error| {
        output::error(&error.to_string());
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    cli.check().map_err(|mistake| Error::Usage(mistake.into()))?;
    let Cli { common, command } = cli;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::io("cannot start"))?;
    let result = runtime.block_on(async {
        match command {
            Command::Plan(args) => plan::run(Catalog::find().await?, &common, args).await,
            Command::Import(args) => import::run(Catalog::find().await?, &common, args).await,
            Command::Status(args) => status::run(Catalog::find().await?, &common, args).await,
            Command::Completion { shell } => completion::print_script(shell),
        }
    });
    // A hung DNS lookup must not hold up the exit.
    runtime.shutdown_background();
    result
}
