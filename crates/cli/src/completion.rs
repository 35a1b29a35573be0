//! Shell completion, of `kubectl-tack` by a script and of `kubectl tack` by kubectl.

use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use crate::args::Cli;
use crate::{Result, output};

/// The last line of an answer to kubectl says whether the shell should offer files.
const WITH_FILES: &str = ":0";
const WITHOUT_FILES: &str = ":4";

pub fn print_script(shell: Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "kubectl-tack", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|_| ExitCode::SUCCESS)
}

/// kubectl completes a plugin's words by running a program of this name, for which a link to this one will do.
pub fn is_called_by_kubectl() -> bool {
    std::env::args_os().next().is_some_and(|program| Path::new(&program).ends_with("kubectl_complete-tack"))
}

pub fn answer_kubectl() -> Result<ExitCode> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    output::print(&(candidates(&words).join("\n") + "\n")).map(|_| ExitCode::SUCCESS)
}

/// The last word is the one being typed.
fn candidates(words: &[String]) -> Vec<String> {
    let (typed, before) = words.split_last().map_or(("", words), |(typed, before)| (typed, before));
    let mut root = Cli::command();
    root.build();
    let command = before.iter().find_map(|word| root.find_subcommand(word)).unwrap_or(&root);
    let spellings =
        |flag: &Arg| [flag.get_long().map(|it| format!("--{it}")), flag.get_short().map(|it| format!("-{it}"))];
    let awaits_value = |flag: &&Arg| {
        let is_last = |spelling| Some(&spelling) == before.last();
        flag.get_action().takes_values()
            && !flag.is_require_equals_set()
            && spellings(flag).into_iter().flatten().any(is_last)
    };
    let values = |flag: &Arg| flag.get_possible_values().into_iter().map(|value| value.get_name().to_owned());
    let mut offers: Vec<_> = match command.get_arguments().find(awaits_value) {
        Some(flag) if flag.get_value_hint() == clap::ValueHint::AnyPath => return vec![WITH_FILES.into()],
        Some(flag) => values(flag).collect(),
        None if typed.starts_with('-') => command.get_arguments().flat_map(spellings).flatten().collect(),
        None => {
            let subcommands = command.get_subcommands().map(|subcommand| subcommand.get_name().to_owned());
            subcommands.chain(command.get_positionals().flat_map(values)).collect()
        }
    };
    offers.retain(|offer| offer.starts_with(typed));
    offers.push(WITHOUT_FILES.into());
    offers
}
