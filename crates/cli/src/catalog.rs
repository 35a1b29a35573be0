//! The controllers on this machine, and their kinds.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tack_runtime::api::description::{FORMAT, Kind, Service};
use tack_runtime::futures::future::try_join_all;
use tack_runtime::kubernetes::Resource;
use tack_runtime::protocol::{Described, Key};

use crate::controller::Conversation;
use crate::output::suggestion;
use crate::{Error, Result};

pub struct Controller {
    pub program: PathBuf,
    pub service: Service,
}

/// A kind, with the controller that serves it.
#[derive(Clone, Copy)]
pub struct Served {
    pub controller: &'static Controller,
    pub kind: &'static Kind,
}

#[derive(Clone, Copy)]
pub struct Catalog {
    pub controllers: &'static [Controller],
}

impl Catalog {
    pub async fn find() -> Result<Self> {
        let controllers = try_join_all(programs().into_values().map(describe)).await?;
        if controllers.is_empty() {
            return Err(Error::Usage(
                "no tack-<service>-controller is beside kubectl-tack or on PATH; install those of your services".into(),
            ));
        }
        Ok(Self { controllers: controllers.leak() })
    }

    pub fn kinds(self) -> impl Iterator<Item = Served> {
        self.controllers
            .iter()
            .flat_map(|controller| controller.service.kinds.iter().map(move |kind| Served { controller, kind }))
    }

    pub fn kind(self, group: &str, kind: &str) -> Option<Served> {
        self.kinds().find(|served| served.is(group, kind))
    }

    /// The kinds that a word names, as in `role`, `Roles`, `role.iam` or `roles.iam.services.k8s.aws`.
    pub fn named(self, word: &str) -> Result<Vec<Served>> {
        let (name, group) = word.split_once('.').unwrap_or((word, ""));
        let fits = |served: &Served| {
            [&served.kind.kind, &served.kind.plural].iter().any(|known| known.eq_ignore_ascii_case(name))
                && ["", served.service(), served.group()].contains(&group)
        };
        let found: Vec<_> = self.kinds().filter(fits).collect();
        if found.is_empty() {
            let advice = suggestion(name, self.kinds().map(|served| served.kind.kind.as_str()));
            return Err(Error::Usage(format!(
                "none of the controllers found ({}) has a kind {word:?}{advice}",
                self.services()
            )));
        }
        Ok(found)
    }

    pub fn services(self) -> String {
        self.controllers.iter().map(|controller| controller.service.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl Served {
    pub fn service(self) -> &'static str {
        &self.controller.service.name
    }

    pub fn group(self) -> &'static str {
        &self.controller.service.group
    }

    pub fn is(self, group: &str, kind: &str) -> bool {
        self.kind.kind == kind && self.group() == group
    }

    pub fn resource(self) -> Resource {
        Resource::custom(self.group(), &self.kind.plural)
    }

    pub fn key(self, namespace: &str, name: &str) -> Key {
        Key { namespace: namespace.into(), group: self.group().into(), kind: self.kind.kind.clone(), name: name.into() }
    }
}

impl PartialEq for Served {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.kind, other.kind)
    }
}

/// The first program of each name: beside this one, then on `PATH`. Like kubectl, it runs none from a relative folder.
fn programs() -> BTreeMap<String, PathBuf> {
    let own = std::env::current_exe().and_then(std::fs::canonicalize).ok();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders =
        own.as_deref().and_then(Path::parent).map(PathBuf::from).into_iter().chain(std::env::split_paths(&path));
    let mut programs = BTreeMap::new();
    for entry in folders.filter(|folder| folder.is_absolute()).flat_map(std::fs::read_dir).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let runs =
            || entry.path().metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        if name.strip_prefix("tack-").is_some_and(|rest| rest.ends_with("-controller")) && runs() {
            programs.entry(name).or_insert_with(|| entry.path());
        }
    }
    programs
}

async fn describe(program: PathBuf) -> Result<Controller> {
    let Described { service } = Conversation::start(&program, &["describe".into()], None)?.reply().await?;
    if service.format != FORMAT {
        let (program, theirs) = (program.display(), service.format);
        return Err(Error::Usage(format!(
            "{program} describes its kinds in format {theirs}, not {FORMAT}: install it and the plugin from one release"
        )));
    }
    Ok(Controller { program, service })
}
