//! Runs cargo, and the tests that it builds.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::failure::{self, Failure};
use crate::Error;
use crate::project::Project;

const SWEEP: &str = "every_fault_ends_as_the_fault_free_run_does";
const LIFECYCLE: &str = "aws_shows_what_each_case_expects";
/// What the test kit says if Python or moto is missing.
const NO_EMULATOR: &str = "These tests need Python";

pub struct Tests<'a> {
    root: PathBuf,
    service: &'a str,
    faults: PathBuf,
    lives: Lives,
}

/// What runs the lifecycle cases.
enum Lives {
    /// In Tack's workspace, tests/lifecycle does, against a real API server. This has the controllers.
    Python { binaries: PathBuf },
    /// Elsewhere, the crate's own test does.
    Crate(PathBuf),
}

impl<'a> Tests<'a> {
    pub fn build(project: &Project, service: &'a str) -> Result<Self, Error> {
        let root = project.root.canonicalize().map_err(Error::file(&project.root))?;
        let folder = root.join(project.folder(service));
        let test = |name: &str| folder.join(format!("tests/{name}.rs"));
        if !project.is_workspace {
            let built = Built::by(&root, &["--test", "faults", "--test", "lifecycle"])?;
            let (faults, lives) = (built.of(&test("faults"))?, Lives::Crate(built.of(&test("lifecycle"))?));
            return Ok(Self { root, service, faults, lives });
        }
        let (is_listed, needed) = output(python(&root).args(["-m", "lifecycle", service])).map_err(|error| {
            Error::Other(format!("{}; `make tools` installs it", error.to_string().trim_start_matches("error: ")))
        })?;
        if !is_listed {
            return Err(Error::Other(format!(
                "the tests cannot start; `make tools` installs what they need\n{}",
                end(&needed)
            )));
        }
        // With less than the whole workspace, cargo would choose other features, and compile each SDK again.
        let binaries: Vec<_> = needed
            .lines()
            .next()
            .unwrap_or_default()
            .split(' ')
            .map(|it| format!("--bin=tack-{it}-controller"))
            .collect();
        let binaries: Vec<_> = ["--workspace"].into_iter().chain(binaries.iter().map(String::as_str)).collect();
        let controller = Built::by(&root, &binaries)?.of(&folder.join("src/main.rs"))?;
        // Every service's sweep has this name, and one that does not compile need not stop this one.
        let faults = Built::by(&root, &["--workspace", "--keep-going", "--test", "faults"])?.of(&test("faults"))?;
        let binaries = controller.parent().unwrap_or(&root).into();
        Ok(Self { root, service, faults, lives: Lives::Python { binaries } })
    }

    /// Each kind's failures in its lifecycle case.
    pub fn live(&self, kinds: &[String]) -> Result<Vec<Vec<Failure>>, Error> {
        match &self.lives {
            Lives::Crate(program) => {
                let one = |kind: &String| {
                    eprintln!("Taking {kind} through its life");
                    Ok(self.test(program, LIFECYCLE, kind)?.0)
                };
                kinds.iter().map(one).collect()
            }
            Lives::Python { binaries } => {
                eprintln!("Taking {} through a life on the local stack", kinds.join(", "));
                let tests: Vec<_> = kinds.iter().map(|kind| format!("test_life[{}-{kind}]", self.service)).collect();
                let mut command = python(&self.root);
                command.args(["-m", "pytest", "-q", "-rA", "--tb=short", "--color=no", "--show-capture=no"]);
                command.args(tests.iter().map(|test| format!("tests/lifecycle/test_kinds.py::{test}")));
                let (_, text) = output(command.env("TACK_TEST_BIN_DIR", binaries).env_remove("PYTEST_ADDOPTS"))?;
                let verdicts: Option<_> = tests.iter().map(|test| failure::of_pytest(&text, test)).collect();
                verdicts.ok_or_else(|| Error::Other(format!("the lifecycle tests did not run:\n{}", end(&text))))
            }
        }
    }

    /// The kind's failures in the fault sweep, which always loses the reply to a create, and its warnings.
    pub fn sweep(&self, kind: &str) -> Result<(Vec<Failure>, Vec<String>), Error> {
        eprintln!("Losing replies to {kind}");
        self.test(&self.faults, SWEEP, kind)
    }

    /// One kind at a time, so that one whose files cannot be read does not stop the others.
    fn test(&self, program: &Path, name: &str, kind: &str) -> Result<(Vec<Failure>, Vec<String>), Error> {
        let mut command = Command::new(program);
        command.args([name, "--exact", "--nocapture", "--color=never"]).current_dir(&self.root);
        let (has_passed, text) = output(command.env("TACK_FAULTS_KINDS", kind).env("RUST_BACKTRACE", "0"))?;
        let warnings = text.lines().filter(|line| line.starts_with(&format!("warning: {kind} "))).map(Into::into);
        let failures = match text.split_once(NO_EMULATOR) {
            Some((_, rest)) => {
                let steps: Vec<_> = rest.lines().skip(1).take_while(|line| line.starts_with(' ')).collect();
                return Err(Error::Other(format!(
                    "the tests need Python 3.11 or later, with moto:\n{}",
                    steps.join("\n")
                )));
            }
            None if !has_passed => failure::of_testkit(&text, kind),
            None if text.contains(" 1 passed") => Vec::new(),
            None => return Err(Error::Other(format!("{} has no test `{name}`", program.display()))),
        };
        Ok((failures, warnings.collect()))
    }
}

/// The programs that cargo has built, by their source files.
struct Built(Vec<(PathBuf, PathBuf)>);

impl Built {
    /// What cargo says goes straight to the user.
    fn by(root: &Path, arguments: &[&str]) -> Result<Self, Error> {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.args(["build", "--message-format=json-render-diagnostics"]).args(arguments);
        let (_, messages) = output(command.current_dir(root).stderr(Stdio::inherit()))?;
        let program = |line: &str| {
            let message: Value = serde_json::from_str(line).ok()?;
            let source = Path::new(message["target"]["src_path"].as_str()?).canonicalize().ok()?;
            Some((source, message["executable"].as_str()?.into()))
        };
        Ok(Self(messages.lines().filter_map(program).collect()))
    }

    fn of(&self, source: &Path) -> Result<PathBuf, Error> {
        let whole = source.canonicalize().map_err(Error::file(source))?;
        let program = self.0.iter().find(|(it, _)| *it == whole).map(|(_, program)| program.clone());
        program.ok_or_else(|| Error::Other(format!("{} does not build; cargo says why above", source.display())))
    }
}

/// The one that is named, or else that of `make tools`.
fn python(root: &Path) -> Command {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let cache = cache.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
    let mut command =
        Command::new(env::var_os("TACK_TEST_PYTHON").unwrap_or(cache.join("tack/venv/bin/python").into()));
    command.current_dir(root).env("PYTHONPATH", root.join("tests"));
    command
}

/// Whether it succeeded, and what it printed: its output first, then its errors.
fn output(command: &mut Command) -> Result<(bool, String), Error> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::Other(format!("cannot run {program}: {error}")))?;
    Ok((output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}

fn end(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(20)..].join("\n")
}
