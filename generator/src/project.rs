//! A folder with services in it: Tack's workspace, or one service on its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io, panic, thread};

use crate::diagnostics::{self, At, Diagnostics};
use crate::hints::{Document, Hints, LARGEST_HINTS};
use crate::manual::{Examples, keys};
use crate::model::{self, Model, ModelSource};
use crate::output::{self, Change, Files, Links};
use crate::render::{self, Rendering, Templates};
use crate::resolve::{self, Checked, Lock};
use crate::{Error, cloudformation, input, sdk};

pub const HINTS: &str = "generator.yaml";
pub const LOCK: &str = "fields.lock";
/// EC2's has about 60,000 bytes.
const LARGEST_LOCK: usize = 4 * input::MIB;
/// Hints that are nested to the limit overflow a thread's usual 2 MiB in a debug build.
const STACK: usize = 8 * input::MIB;

pub struct Project {
    pub root: PathBuf,
    /// Services are under `services`, and take the runtime from the workspace.
    pub is_workspace: bool,
}

/// What the command line says in place of the hints.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub model: Option<PathBuf>,
    pub runtime: Option<String>,
    /// Also hold the hints against CloudFormation's schemas.
    pub against_cloudformation: bool,
}

#[derive(Default)]
pub struct Generated {
    /// By their path from the project's root.
    pub files: Files,
    pub links: Links,
    /// Folders in which a generated file that is not among `files` is left over.
    pub folders: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Generated {
    /// What has to change under `root` so that it holds all this.
    pub fn changes(self, root: &Path) -> Result<Vec<Change>, Error> {
        let mut changes = output::changes(root, self.files, &self.folders)?;
        changes.extend(output::link_changes(root, self.links)?);
        Ok(changes)
    }
}

/// A service whose hints hold.
pub struct Service {
    pub hints: Hints,
    pub model: Model,
    pub sdk: sdk::Crate,
    pub checked: Checked,
}

impl Project {
    /// The project at `root`, whether or not it has a service yet.
    pub fn at(root: &Path) -> Self {
        Self { root: root.into(), is_workspace: root.join("services").is_dir() && root.join("crates/runtime").is_dir() }
    }

    pub fn open(root: &Path) -> Result<Self, Error> {
        let project = Self::at(root);
        if !project.is_workspace && !root.join(HINTS).exists() {
            return Err(Error::Other(format!(
                "{} has no {HINTS}, and is not Tack's workspace; `tack-generate init` writes one",
                root.display()
            )));
        }
        Ok(project)
    }

    /// Where a service's crate is, from the root.
    pub fn folder(&self, service: &str) -> PathBuf {
        if self.is_workspace { Path::new("services").join(service) } else { PathBuf::new() }
    }

    /// The named services, or all.
    pub fn services(&self, named: &[String]) -> Result<Vec<String>, Error> {
        if !self.is_workspace {
            return Ok(vec![named.first().cloned().unwrap_or_default()]);
        }
        let folder = self.root.join("services");
        let entries = fs::read_dir(&folder).map_err(Error::file(&folder))?.flatten();
        let mut all: Vec<_> = entries
            .filter(|it| it.path().join(HINTS).exists())
            .map(|it| it.file_name().to_string_lossy().into_owned())
            .collect();
        all.sort();
        match named.iter().find(|name| !all.contains(name)) {
            Some(unknown) => {
                Err(Error::Other(format!("there is no service `{unknown}` here, only {}", all.join(", "))))
            }
            None => Ok(if named.is_empty() { all } else { named.to_vec() }),
        }
    }

    /// Everything that the named services, or all, generate. Mistakes in any of them are reported together.
    pub fn generate(&self, named: &[String], overrides: &Overrides, templates: &Templates) -> Result<Generated, Error> {
        let names = self.services(named)?;
        if overrides.model.is_some() && names.len() > 1 {
            return Err(Error::Other("--model is the model of one service: name it".into()));
        }
        let one = |name: &String| -> Result<(Files, Checked), Error> {
            let Service { mut hints, model, sdk, mut checked } = self.load(name, overrides)?;
            let examples = Examples::read(&self.root.join(self.folder(name)), &checked.service);
            checked.notes.extend(examples.notes(&self.folder(name)));
            hints.runtime = overrides.runtime.clone().or(hints.runtime);
            let rendering = Rendering {
                hints: &hints,
                model: &model,
                sdk: &sdk,
                checked: &checked,
                examples: &examples,
                project: self,
                templates,
                format: true,
            };
            Ok((render::service(&rendering)?, checked))
        };
        let results: io::Result<Vec<_>> = thread::scope(|scope| {
            let start = |name| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || one(name));
            let threads = names.iter().map(start).collect::<io::Result<Vec<_>>>()?;
            Ok(threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect())
        });
        let results = results.map_err(|error| Error::Other(format!("cannot start a thread: {error}")))?;
        let files = render::shared(self, &self.services(&[])?, templates)?;
        let (mut generated, mut errors) = (Generated { files, ..Generated::default() }, Vec::new());
        for result in results {
            match result {
                Ok((files, checked)) => {
                    let folder = self.folder(&checked.service.name);
                    generated.folders.extend([
                        folder.join("src/generated"),
                        folder.join("chart"),
                        Path::new("crds").join(&checked.service.name),
                    ]);
                    generated.files.extend(files);
                    generated.notes.extend(checked.notes);
                }
                Err(error) => errors.push(error.to_string()),
            }
        }
        errors.dedup();
        if !errors.is_empty() {
            return Err(Error::Hints(errors.join("\n\n")));
        }
        if self.is_workspace {
            let charts = render::charts::shared(self, templates, &names, &generated.files)?;
            generated.files.extend(charts.files);
            generated.folders.extend(charts.folders);
            generated.links = charts.links;
            generated.files.insert(keys::PAGE.into(), keys::page(self, templates)?);
        }
        Ok(generated)
    }

    pub fn check(&self, service: &str) -> Result<Checked, Error> {
        self.services(&[service.to_owned()])?;
        Ok(self.load(service, &Overrides::default())?.checked)
    }

    fn load(&self, name: &str, overrides: &Overrides) -> Result<Service, Error> {
        let folder = self.root.join(self.folder(name));
        let text = input::text(&folder.join(HINTS), LARGEST_HINTS)?;
        let lock =
            if folder.join(LOCK).exists() { input::text(&folder.join(LOCK), LARGEST_LOCK)? } else { String::new() };
        let lock =
            Lock::parse(&lock).map_err(|cause| Error::Other(format!("{}: {cause}", folder.join(LOCK).display())))?;
        let diagnostics = Diagnostics::default();
        let (document, hints) = Document::parse(&text, &diagnostics);
        let service = match hints {
            Some(hints) => self.resolve(name, &folder, hints, &text, (&lock, overrides), &diagnostics)?,
            None => None,
        };
        service.filter(|_| diagnostics.is_empty()).ok_or_else(|| {
            let file = self.folder(name).join(HINTS);
            Error::Hints(diagnostics::render(&diagnostics.into_vec(), &document, &file.to_string_lossy()))
        })
    }

    fn resolve(
        &self,
        name: &str,
        folder: &Path,
        hints: Hints,
        text: &str,
        (lock, overrides): (&Lock, &Overrides),
        diagnostics: &Diagnostics,
    ) -> Result<Option<Service>, Error> {
        if !name.is_empty() && hints.service != name {
            diagnostics
                .error(&At::root().at("service"), format!("these hints are for `{}`, not `{name}`", hints.service));
            return Ok(None);
        }
        let file = overrides.model.clone().or(hints.model_file.as_ref().map(|file| folder.join(file)));
        let pinned = hints.model.as_ref().unwrap_or(&hints.service);
        if file.is_none() && !model::pinned_services()?.contains(pinned) {
            let at = At::root().at(if hints.model.is_some() { "model" } else { "service" });
            diagnostics.unknown(&at, "AWS service", pinned, model::pinned_services()?);
            return Ok(None);
        }
        let mut model = model::load(&file.map_or_else(|| ModelSource::Pinned(pinned.clone()), ModelSource::File))?;
        let sdk = sdk::crate_for(&model, hints.sdk.as_deref())?;
        // Which words are operations is not known before the model is pruned, and pruning all of EC2 takes long.
        let words: BTreeSet<_> = text.split(|it: char| !it.is_ascii_alphanumeric()).map(str::to_owned).collect();
        sdk::prune(&mut model, &sdk, &words)?;
        resolve::rename(&mut model, &hints, diagnostics);
        let mut checked = resolve::resolve(&model, &hints, lock, diagnostics);
        if overrides.against_cloudformation && diagnostics.is_empty() {
            let findings = cloudformation::check(&hints, &model, &checked, diagnostics)?;
            findings.report(diagnostics);
            checked.notes.extend(findings.notes);
        }
        Ok(Some(Service { hints, model, sdk, checked }))
    }
}
