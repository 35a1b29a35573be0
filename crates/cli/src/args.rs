//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, FromArgMatches, Parser, Subcommand, ValueEnum};
use tack_runtime::config::{Flags, go_style};
use tack_runtime::kubernetes::names::is_dns_label;
use tack_runtime::protocol::Impersonation;

#[derive(Parser)]
#[command(name = "kubectl-tack", bin_name = "kubectl tack", version, args_override_self = true)]
#[command(about = "Plan changes to AWS, import what is there, and see why an object waits")]
pub struct Cli {
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show what the controllers would do, and write nothing
    #[command(after_help = "Exit status: 0 for no change, 2 for changes, 1 for an error or a refusal.")]
    Plan(PlanArgs),
    /// Write manifests that adopt the resources in an AWS account
    Import(ImportArgs),
    /// Draw objects along their references, and say why any of them waits
    Status(StatusArgs),
    /// Print a script that completes the command kubectl-tack
    Completion { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Common {
    /// The kubeconfig file to use
    #[arg(long, global = true, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, global = true, value_name = "NAME")]
    pub context: Option<String>,
    #[command(flatten)]
    pub impersonation: Impersonation,
    /// The namespace to work in
    #[arg(short, long, global = true, value_name = "NAME", value_parser = namespace)]
    pub namespace: Option<String>,
    /// Print for programs, in this format; markdown is a plan for a pull request's comment
    #[arg(short, long, global = true, value_name = "FORMAT")]
    pub output: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Json,
    Yaml,
    Markdown,
}

#[derive(Args)]
pub struct SelectionArgs {
    /// Only these objects of the cluster: KIND[,KIND...] [NAME...], or KIND/NAME...
    #[arg(value_name = "OBJECTS")]
    pub objects: Vec<String>,
    /// The objects in this file or folder, or in standard input for -
    #[arg(short, long, value_name = "PATH", value_delimiter = ',')]
    pub filename: Vec<PathBuf>,
    /// The objects that `kubectl kustomize` builds from this folder
    #[arg(short, long, value_name = "FOLDER", conflicts_with_all = ["filename", "recursive"])]
    pub kustomize: Option<PathBuf>,
    /// Read the folders inside a folder too
    #[arg(short = 'R', long, requires = "filename")]
    pub recursive: bool,
    /// Only objects that match this label selector
    #[arg(short = 'l', long)]
    pub selector: Option<String>,
    /// Objects in every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
}

impl Cli {
    /// Refuses words that do not go together, where that depends on the subcommand.
    pub fn check(&self) -> Result<(), &'static str> {
        let (selection, prune) = match &self.command {
            Command::Plan(args) => (&args.selection, args.prune),
            _ if self.common.output == Some(Format::Markdown) => return Err("only plan prints markdown"),
            Command::Status(args) => (&args.selection, false),
            Command::Import(_) | Command::Completion { .. } => return Ok(()),
        };
        let has_scope = !selection.objects.is_empty() || selection.selector.is_some() || selection.all_namespaces;
        match (selection.has_manifests(), prune) {
            (false, true) => Err("--prune needs the manifests that are to stay: give --filename or --kustomize"),
            (true, false) if has_scope => Err("--filename and --kustomize cannot be used with OBJECTS, --selector or \
                                               --all-namespaces, except to say what plan --prune covers"),
            _ => Ok(()),
        }
    }
}

impl SelectionArgs {
    pub fn has_manifests(&self) -> bool {
        !self.filename.is_empty() || self.kustomize.is_some()
    }
}

#[derive(Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// Plan the deletion of live objects that the manifests lack; OBJECTS, -l, -n and -A say among which
    #[arg(long)]
    pub prune: bool,
    /// With --prune, take manifests that hold no object at all to mean that everything goes
    #[arg(long, requires = "prune")]
    pub allow_empty: bool,
    /// Show the input of each AWS call
    #[arg(long)]
    pub show_inputs: bool,
    /// Only count the objects that need no change
    #[arg(long)]
    pub hide_unchanged: bool,
    #[command(flatten)]
    pub controller: ControllerFlags,
}

#[derive(Args)]
pub struct ImportArgs {
    /// Only these services
    #[arg(long, value_delimiter = ',')]
    pub service: Vec<String>,
    /// Only these kinds
    #[arg(long, value_delimiter = ',')]
    pub kind: Vec<String>,
    /// Only resources that have this tag; repeat it to require several
    #[arg(long, value_name = "KEY[=VALUE]")]
    pub tag: Vec<String>,
    /// Only this VPC and whatever refers to it, at any distance
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub vpc: Vec<String>,
    /// Also take what another controller runs, such as Karpenter or CloudFormation
    #[arg(long)]
    pub include_managed: bool,
    /// Write one file for each object into this folder, and replace none
    #[arg(long, value_name = "FOLDER")]
    pub output_dir: Option<PathBuf>,
    #[command(flatten)]
    pub controller: ControllerFlags,
}

#[derive(Args)]
pub struct StatusArgs {
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// Draw again after each change
    #[arg(short, long)]
    pub watch: bool,
    /// Exit with 0 when all are Ready, or with 1 when one is terminal
    #[arg(long)]
    pub wait: bool,
    /// Stop waiting after this long, as in 90s or 20m; 0 for never
    #[arg(long, value_name = "DURATION", requires = "wait", value_parser = duration)]
    pub timeout: Option<Duration>,
}

/// Those of a controller's flags that shape a plan, as the words to pass on. The controllers check their values.
pub struct ControllerFlags(pub Vec<String>);

impl ControllerFlags {
    /// Whether an object may refer to one in another namespace.
    pub fn cross_namespaces(&self) -> bool {
        let value = self.0.iter().rev().find_map(|word| word.strip_prefix("--enable-cross-namespace="));
        value.is_some_and(|value| value.starts_with(['1', 't', 'T']))
    }

    fn all() -> Vec<Arg> {
        // Serving a single namespace makes a controller ignore its annotations.
        let shapes_a_plan = |flag: &&Arg| {
            matches!(flag.get_help_heading(), Some("AWS" | "Objects")) || flag.get_id() == "watch_namespace"
        };
        let adapt = |flag: &Arg| go_style(flag.clone()).global(false).help_heading("As given to the controllers");
        Flags::augment_args(clap::Command::new("")).get_arguments().filter(shapes_a_plan).map(adapt).collect()
    }
}

impl Args for ControllerFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(Self::all())
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ControllerFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        for flag in Self::all() {
            let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
            // The controllers inherit the environment.
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                words.extend(
                    matches.get_many::<String>(id).into_iter().flatten().map(|value| format!("--{long}={value}")),
                );
            }
        }
        Ok(Self(words))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn namespace(text: &str) -> Result<String, &'static str> {
    is_dns_label(text)
        .then(|| text.into())
        .ok_or("a namespace's name has up to 63 lower-case letters, digits and hyphens")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let nanoseconds = go_parse_duration::parse_duration(text).ok().and_then(|count| u64::try_from(count).ok());
    nanoseconds.map(Duration::from_nanos).ok_or("write a duration such as 90s or 20m")
}
