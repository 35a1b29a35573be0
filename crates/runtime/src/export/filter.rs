//! Evaluating a user's jq filter.
//!
//! A filter can loop, recurse or allocate without end, and no thread can be stopped from outside. So anything but a
//! plain path runs in a child process of this binary, under the kernel's limits and with none of its environment.

use std::io::{self, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use jaq_core::load::{Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Vars, data};
use jaq_json::Val;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tack_api::description::Path;
use tack_api::names::VERSION;
use tack_engine::{Object, spec_with_late_init, variables};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::system;

/// The hidden subcommand that the child runs.
pub const FILTER_COMMAND: &str = "evaluate-filter";

const LONGEST_FILTER: usize = 8 << 10;
const LONGEST_VALUE: usize = 256 << 10;
const CPU_SECONDS: u8 = 2;
const HEAP_MIB: u8 = 48;
/// Generous, since a pod with a small CPU limit takes long to spend its CPU seconds.
const WALL_TIME: Duration = Duration::from_secs(30);

/// Children count against the pod's memory, so there is one at a time.
static CHILD: Mutex<()> = Mutex::const_new(());

/// Why a filter gave no value.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub enum NoValue {
    Unparsable,
    Failed(String),
    Missing,
    /// Not the filter's fault.
    NotRun(String),
}

/// Which of a filter's results count.
#[derive(Clone, Copy, Deserialize, Serialize)]
enum Take {
    First,
    TheOnly,
}

/// An object as a filter sees it.
pub fn input(group: &str, kind: &str, object: &Object) -> Value {
    let (version, spec) = (format!("{group}/{VERSION}"), spec_with_late_init(object));
    json!({"apiVersion": version, "kind": kind, "metadata": object.metadata, "spec": spec, "status": object.status})
}

/// The first result of `filter`, as text, for a FieldExport.
pub async fn evaluate(filter: &str, input: &Value) -> Result<String, NoValue> {
    exportable(Some(&result(filter, input, Take::First).await?))
}

/// The only result of `filter`, as text, for a variable.
pub async fn evaluate_one(filter: &str, input: &Value) -> Result<String, variables::NoValue> {
    match result(filter, input, Take::TheOnly).await {
        Ok(value) => variables::scalar(Some(&value)),
        Err(NoValue::Missing) => Err(variables::NoValue::Missing),
        Err(NoValue::Unparsable) => Err(variables::NoValue::Unsuitable("is not valid jq".into())),
        Err(NoValue::Failed(cause)) => Err(variables::NoValue::Unsuitable(format!("fails: {cause}"))),
        Err(NoValue::NotRun(cause)) => Err(variables::NoValue::NotRun(cause)),
    }
}

/// Whether `filter` is jq at all.
pub async fn parses(filter: &str) -> bool {
    result(filter, &Value::Null, Take::First).await != Err(NoValue::Unparsable)
}

async fn result(filter: &str, input: &Value, take: Take) -> Result<Value, NoValue> {
    if filter.len() > LONGEST_FILTER {
        return Err(NoValue::Failed(format!("the path is longer than {LONGEST_FILTER} bytes")));
    }
    match plain_path(filter) {
        Some(path) => path.get(input).cloned().ok_or(NoValue::Missing),
        None => in_child(filter, input, take).await.unwrap_or_else(|error| Err(NoValue::NotRun(error.to_string()))),
    }
}

/// The child's side: reads a filter and its input, and writes the answer.
pub fn serve_filter() -> io::Result<()> {
    system::confine(CPU_SECONDS.into(), libc::rlim_t::from(HEAP_MIB) << 20)?;
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let (filter, input, take): (String, Val, Take) = serde_json::from_slice(&request)?;
    io::stdout().write_all(&serde_json::to_vec(&run_jq(&filter, input, take))?)
}

async fn in_child(filter: &str, input: &Value, take: Take) -> io::Result<Result<Value, NoValue>> {
    let _alone = CHILD.lock().await;
    // The link still works after the file has been replaced.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(FILTER_COMMAND).env_clear().envs(system::NO_RESERVE);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn()?;
    let request = serde_json::to_vec(&(filter, input, take))?;
    let exchange = async {
        if let Some(mut pipe) = child.stdin.take() {
            pipe.write_all(&request).await?;
        }
        child.wait_with_output().await
    };
    let output = timeout(WALL_TIME, exchange).await.ok().transpose()?;
    let stopped =
        || NoValue::Failed(format!("it halted, or needs more than {CPU_SECONDS} s of CPU or {HEAP_MIB} MiB of memory"));
    Ok(output.and_then(|output| serde_json::from_slice(&output.stdout).ok()).unwrap_or_else(|| Err(stopped())))
}

fn run_jq(code: &str, input: Val, take: Take) -> Result<Value, NoValue> {
    let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let arena = Arena::default();
    let modules = Loader::new(definitions).load(&arena, File { code, path: () }).map_err(|_| NoValue::Unparsable)?;
    let filter = Compiler::default().with_funs(functions).compile(modules).map_err(|_| NoValue::Unparsable)?;
    let context = Ctx::<data::JustLut<Val>>::new(&filter.lut, Vars::new([]));
    let mut results = filter.id.run((context, input));
    let first = results.next().ok_or(NoValue::Missing)?;
    let value = first.map_err(|stop| {
        let cause = stop.get_err().map_or("it halted".into(), |error| error.to_string());
        NoValue::Failed(cause.chars().take(200).collect())
    })?;
    if matches!(take, Take::TheOnly) && results.next().is_some() {
        return Err(NoValue::Failed("it gives more than one value".into()));
    }
    // Nobody takes a list or a mapping, so the parent is spared its content.
    Ok(match serde_json::from_str(&value.to_string()).map_err(|_| NoValue::Missing)? {
        Value::Array(_) => json!([]),
        Value::Object(_) => json!({}),
        Value::String(text) if text.len() > LONGEST_VALUE => return Err(too_long()),
        scalar => scalar,
    })
}

fn too_long() -> NoValue {
    NoValue::Failed(format!("the value is longer than {LONGEST_VALUE} bytes"))
}

/// A filter such as `.status.vpcID`, which is what nearly every export uses.
pub fn plain_path(filter: &str) -> Option<Path> {
    let is_key = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    filter.trim().strip_prefix('.').filter(|path| path.split('.').all(is_key)).map(Path::from)
}

fn exportable(value: Option<&Value>) -> Result<String, NoValue> {
    match value {
        Some(Value::String(text)) if text.len() > LONGEST_VALUE => Err(too_long()),
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Bool(truth)) => Ok(truth.to_string()),
        Some(Value::Number(number)) if !number.is_f64() => Ok(number.to_string()),
        _ => Err(NoValue::Missing),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source() -> Value {
        json!({"spec": {"name": "app", "seconds": 3600, "open": false, "share": 0.5, "zones": ["a", "b"]}})
    }

    fn jq(filter: &str) -> Result<String, NoValue> {
        exportable(Some(&run_jq(filter, Val::deserialize(source()).unwrap(), Take::First)?))
    }

    #[test]
    fn a_variable_takes_exactly_one_result() {
        let only = |filter| run_jq(filter, Val::deserialize(source()).unwrap(), Take::TheOnly);
        assert_eq!(only(".spec.share * 3"), Ok(json!(1.5)));
        for filter in [".spec.zones[]", "repeat(1)"] {
            assert!(matches!(only(filter), Err(NoValue::Failed(why)) if why.contains("more than one")));
        }
    }

    #[test]
    fn a_plain_path_gives_what_jq_would() {
        for filter in
            [".spec.name", ".spec.seconds", ".spec.open", ".spec.share", ".spec.zones", ".spec.none", ".status.none"]
        {
            assert_eq!(exportable(plain_path(filter).unwrap().get(&source())), jq(filter), "{filter}");
        }
        assert_eq!([".", "..", ".a[0]", ".a | .b", ".0", "a"].map(plain_path), [const { None }; 6]);
    }

    #[test]
    fn only_the_first_result_counts_and_failures_are_told_apart() {
        assert_eq!(jq(".spec.zones[] | ascii_upcase"), Ok("A".into()));
        assert_eq!(jq("repeat(1)"), Ok("1".into()));
        assert_eq!(jq("empty"), Err(NoValue::Missing));
        assert_eq!(jq(".spec["), Err(NoValue::Unparsable));
        assert!(matches!(jq(".spec.name + 1"), Err(NoValue::Failed(_))));
        assert!(matches!(jq(".spec.name * 100000"), Err(NoValue::Failed(why)) if why.contains("longer")));
    }
}
