//! Reads type definitions out of an SDK crate's source, which is generated and so laid out regularly.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::SdkError;
use crate::naming::{pascal, snake};

pub(super) struct CrateSource {
    folder: PathBuf,
    /// The module under `types` that defines each type.
    modules: HashMap<String, String>,
}

/// A struct's fields or an enum's variants, each with the text of its type.
pub(super) struct Definition {
    pub is_enum: bool,
    pub items: HashMap<String, String>,
}

impl CrateSource {
    pub fn open(folder: PathBuf) -> Result<Self, SdkError> {
        let exports = read(&folder.join("types.rs"))?.unwrap_or_default();
        let export = |line: &str| {
            let (module, name) = line.strip_prefix("pub use crate::types::")?.strip_suffix(';')?.split_once("::")?;
            Some((name.to_owned(), module.to_owned()))
        };
        Ok(Self { folder, modules: exports.lines().filter_map(export).collect() })
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.modules.contains_key(name)
    }

    pub fn named_type(&self, name: &str) -> Result<Option<Definition>, SdkError> {
        let Some(module) = self.modules.get(name) else { return Ok(None) };
        Ok(read(&self.folder.join(format!("types/{module}.rs")))?.and_then(|text| definition(&text, name)))
    }

    /// An operation's `Input` or `Output`.
    pub fn operation_type(&self, operation: &str, side: &str) -> Result<Option<Definition>, SdkError> {
        let module = snake(operation);
        let path = self.folder.join(format!("operation/{module}/_{module}_{}.rs", side.to_ascii_lowercase()));
        Ok(read(&path)?.and_then(|text| definition(&text, &format!("{}{side}", pascal(operation)))))
    }
}

fn read(path: &Path) -> Result<Option<String>, SdkError> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(source) => Err(SdkError::Read { path: path.to_owned(), source }),
    }
}

fn definition(text: &str, name: &str) -> Option<Definition> {
    let (as_struct, as_enum) = (format!("pub struct {name} {{"), format!("pub enum {name} {{"));
    let mut lines = text.lines();
    let header = lines.find(|line| line.starts_with(&as_struct) || line.starts_with(&as_enum))?;
    let mut items: Vec<(String, String)> = Vec::new();
    for line in lines.take_while(|line| *line != "}" && !header.ends_with('}')) {
        let line = line.strip_prefix("    ").unwrap_or_default();
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let item = line.trim_start_matches("pub ").trim_start_matches("r#");
            let (name, rest) = item.split_at(item.find([':', '(', ',']).unwrap_or(item.len()));
            items.push((name.to_owned(), rest.to_owned()));
        } else if let Some((_, rest)) = items.last_mut().filter(|_| line.starts_with(' ')) {
            // A long type goes on over further lines.
            rest.push_str(line);
        }
    }
    Some(Definition { is_enum: header.starts_with(&as_enum), items: items.into_iter().collect() })
}

/// The crate's own types in the text of a type, in order.
pub(super) fn types_in(text: &str) -> Vec<&str> {
    let pieces = text.split("crate::types::").skip(1);
    pieces.filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric()).next()).collect()
}
