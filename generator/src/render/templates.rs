//! The templates: those built in, and those that the user puts in their place.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Serialize;
use tack_templates::BUILT_IN;
use tera::{Context, Tera};

use crate::{Error, input};

/// Files and folders of any name.
const MOST_ENTRIES: usize = 10_000;
const MOST_TEXT: usize = 8 * input::MIB;
/// The folders to which the user may add files.
const CHARTS: [&str; 3] = ["chart/", "library/", "umbrella/"];

pub struct Templates {
    /// By their path in the folder of templates. Those that do not end in `.tera` are copied.
    sources: BTreeMap<String, String>,
    tera: Tera,
}

impl Templates {
    pub fn load(folder: Option<&Path>) -> Result<Self, Error> {
        let mut sources: BTreeMap<_, _> =
            BUILT_IN.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
        if let Some(folder) = folder {
            read_all(folder, "", &mut sources, &mut Tally::default())?;
        }
        let mut tera = Tera::new();
        tera.autoescape_on(Vec::<&str>::new());
        let templates = sources.iter().filter(|(name, _)| name.ends_with(".tera"));
        tera.add_raw_templates(templates)
            .map_err(|error| Error::Other(format!("a template cannot be read: {error}")))?;
        Ok(Self { sources, tera })
    }

    pub fn render(&self, name: &str, context: &impl Serialize) -> Result<String, Error> {
        let rendered = Context::from_serialize(context).and_then(|context| self.tera.render(name, &context));
        let text = rendered.map_err(|error| Error::Other(format!("template {name} cannot be rendered: {error}")))?;
        Ok(format!("{}\n", text.trim_end()))
    }

    /// The files under a folder such as `chart/`, by their path in it.
    pub fn under<'t>(&'t self, folder: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.sources.iter().filter_map(move |(name, text)| Some((name.strip_prefix(folder)?, text.as_str())))
    }
}

#[derive(Default)]
struct Tally {
    entries: usize,
    bytes: usize,
}

fn read_all(
    folder: &Path,
    prefix: &str,
    sources: &mut BTreeMap<String, String>,
    tally: &mut Tally,
) -> Result<(), Error> {
    for entry in fs::read_dir(folder).map_err(Error::file(folder))?.flatten() {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        tally.entries += 1;
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            read_all(&path, &format!("{name}/"), sources, tally)?;
        } else if sources.contains_key(&name) || CHARTS.iter().any(|chart| name.starts_with(chart)) {
            let text = input::text(&path, MOST_TEXT)?;
            tally.bytes += text.len();
            sources.insert(name, text.replace("\r\n", "\n"));
        } else if name.ends_with(".tera") {
            let known: Vec<_> = sources.keys().cloned().collect();
            let nearest = crate::diagnostics::nearest(&name, &known).map(|name| format!("; did you mean {name}?"));
            return Err(Error::Other(format!(
                "{} replaces no built-in template{}",
                path.display(),
                nearest.unwrap_or_default()
            )));
        }
        if tally.entries > MOST_ENTRIES || tally.bytes > MOST_TEXT {
            let limit = format!("{MOST_ENTRIES} entries or {} MiB", MOST_TEXT / input::MIB);
            return Err(Error::Other(format!("{}: the templates pass the limit of {limit}", folder.display())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_the_folder_of_templates_is_built_in() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates");
        let mut sources = BUILT_IN.iter().map(|(name, _)| ((*name).to_owned(), String::new())).collect();
        read_all(&folder, "", &mut sources, &mut Tally::default()).unwrap();
        assert_eq!(sources.len(), BUILT_IN.len());
    }
}
