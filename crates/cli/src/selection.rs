//! Which of the cluster's objects the command line names.

use std::collections::BTreeSet;

use tack_runtime::protocol::Key;

use crate::args::SelectionArgs;
use crate::catalog::{Catalog, Served};
use crate::graph::Entry;
use crate::{Error, Result};

pub struct Selection {
    pub kinds: Vec<Served>,
    /// Namespaces, or `None` for all.
    pub scopes: Vec<Option<String>>,
    /// Without any, every object of the kinds is meant.
    pub named: BTreeSet<Key>,
    pub labels: Option<String>,
}

impl Selection {
    /// Reads kubectl's forms: `KIND[,KIND...] [NAME...]` and `KIND/NAME...`.
    pub fn parse(catalog: Catalog, args: &SelectionArgs, namespace: &str) -> Result<Self> {
        let (mut kinds, mut names) = (Vec::new(), Vec::new());
        match args.objects.split_first() {
            None => kinds.extend(catalog.kinds()),
            Some((first, rest)) if !args.objects.iter().any(|word| word.contains('/')) => {
                for word in first.split(',') {
                    kinds.extend(catalog.named(word)?);
                    names.extend(rest.iter().map(|name| (word, name.as_str())));
                }
            }
            Some(_) => {
                for word in &args.objects {
                    names.push(
                        word.split_once('/')
                            .ok_or_else(|| Error::Usage(format!("write {word:?} as KIND/NAME, like the others")))?,
                    );
                }
            }
        }
        if !names.is_empty() && (args.all_namespaces || args.selector.is_some()) {
            return Err(Error::Usage("objects cannot be named together with --all-namespaces or --selector".into()));
        }
        let mut named = BTreeSet::new();
        for (word, name) in names {
            let [served] = catalog.named(word)?[..] else {
                return Err(Error::Usage(format!(
                    "several services have a kind {word:?}: write it as {word}.<service>"
                )));
            };
            kinds.push(served);
            named.insert(served.key(namespace, name));
        }
        let kinds = catalog.kinds().filter(|served| kinds.contains(served)).collect();
        let scopes = vec![(!args.all_namespaces).then(|| namespace.into())];
        Ok(Self { kinds, scopes, named, labels: args.selector.clone() })
    }

    pub fn of_keys(catalog: Catalog, named: BTreeSet<Key>) -> Self {
        let kinds = catalog.kinds().filter(|served| named.iter().any(|key| served.is(&key.group, &key.kind))).collect();
        let namespaces: BTreeSet<_> = named.iter().map(|key| Some(key.namespace.clone())).collect();
        Self { kinds, scopes: namespaces.into_iter().collect(), named, labels: None }
    }

    /// The labels are the API server's to check.
    pub fn holds(&self, entry: &Entry) -> bool {
        if self.named.is_empty() { self.kinds.contains(&entry.served) } else { self.named.contains(&entry.key) }
    }

    /// What is named, and is not among `entries`.
    pub fn absent(&self, entries: &[Entry]) -> Vec<&Key> {
        let present: BTreeSet<_> = entries.iter().map(|entry| &entry.key).collect();
        self.named.iter().filter(|key| !present.contains(key)).collect()
    }

    pub fn nothing_found(&self) -> String {
        match &self.scopes[..] {
            [Some(namespace)] => format!("no objects found in namespace {namespace}"),
            _ => "no objects found".into(),
        }
    }
}
