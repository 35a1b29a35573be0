//! The annotations by which a user steers one object.

use tack_api::description::Path;
use tack_api::names::annotation::*;

use crate::object::Object;
use crate::text::shortened;
use crate::{Identity, Settings};

/// The most bytes in `adoption-fields` or `ignore-field-drift`.
pub const LARGEST_ANNOTATION: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Adoption {
    Adopt,
    AdoptOrCreate,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    pub adoption: Option<Adoption>,
    pub adopted: bool,
    pub read_only: bool,
    pub paused: bool,
    pub protected: bool,
    pub take_ownership: bool,
    pub ignored: Vec<Path>,
}

impl Controls {
    /// Fails on a value that is not understood: guessing could delete something.
    pub fn of(object: &Object, settings: &Settings) -> Result<Self, String> {
        let flag = |name: &str| match object.annotation(name).map(|value| (value, value.trim().to_ascii_lowercase())) {
            None => Ok(false),
            Some((_, word)) if matches!(word.as_str(), "true" | "false" | "") => Ok(word == "true"),
            Some((value, _)) => {
                Err(format!("annotation {name} is {:?}; it must be \"true\" or \"false\"", shortened(value, 64)))
            }
        };
        let adoption = match object.annotation(ADOPTION_POLICY) {
            None => None,
            Some("adopt") => Some(Adoption::Adopt),
            Some("adopt-or-create") => Some(Adoption::AdoptOrCreate),
            Some(value) => {
                let value = shortened(value, 64);
                return Err(format!(
                    "unrecognized adoption policy {value}. Supported policies are \"adopt\" and \"adopt-or-create\" (annotation {ADOPTION_POLICY})"
                ));
            }
        };
        let ignored = object.annotation(IGNORE_FIELD_DRIFT).filter(|_| settings.ignore_field_drift_gate);
        Ok(Self {
            adoption: adoption.filter(|_| settings.adoption_gate),
            adopted: flag(ADOPTED)?,
            read_only: settings.read_only_gate && flag(READ_ONLY)?,
            paused: flag(PAUSED)?,
            protected: flag(DELETION_PROTECTION)?,
            take_ownership: flag(TAKE_OWNERSHIP)?,
            ignored: ignored.map_or(Ok(Vec::new()), ignored_paths)?,
        })
    }
}

fn within_limit(name: &str, text: &str) -> Result<(), String> {
    if text.len() > LARGEST_ANNOTATION {
        return Err(format!("annotation {name} is larger than {LARGEST_ANNOTATION} bytes"));
    }
    Ok(())
}

fn ignored_paths(text: &str) -> Result<Vec<Path>, String> {
    within_limit(IGNORE_FIELD_DRIFT, text)?;
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    let entries = text.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    let (paths, malformed): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.split('.').all(is_name));
    if !malformed.is_empty() {
        return Err(format!(
            "ignore-field-drift annotation contains malformed paths [{}]; fix the annotation before reconciliation can proceed",
            shortened(&malformed.join(" "), 256)
        ));
    }
    Ok(paths.into_iter().filter_map(|path| Path::new(path).below(&"spec".into())).collect())
}

/// The identifiers in `adoption-fields`, if the annotation is there.
pub(crate) fn adoption_fields(object: &Object) -> Result<Option<Identity>, String> {
    let Some(text) = object.annotation(ADOPTION_FIELDS).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    within_limit(ADOPTION_FIELDS, text)?;
    let fields = serde_json::from_str(text);
    fields.map(Some).map_err(|error| format!("annotation {ADOPTION_FIELDS} must be a JSON object of strings: {error}"))
}

/// Whether a deletion policy says to retain. `source` is where the value stands, for the message.
pub(crate) fn retains(value: &str, source: &str) -> Result<bool, String> {
    match value {
        "delete" => Ok(false),
        "retain" => Ok(true),
        _ => Err(format!(
            "{source} is {:?}; it must be \"delete\" or \"retain\", and until then nothing is deleted",
            shortened(value, 64)
        )),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn annotated(name: &str, value: &str) -> Object {
        let mut object = Object::default();
        object.metadata.annotations.insert(name.into(), value.into());
        object
    }

    #[test]
    fn a_misspelled_protection_is_refused_rather_than_read_as_off() {
        let error = Controls::of(&annotated(DELETION_PROTECTION, "yes"), &Settings::default()).unwrap_err();
        assert!(error.contains(DELETION_PROTECTION) && error.contains("\"true\""));
    }

    #[test]
    fn ignored_paths_are_trimmed_and_relative_to_the_spec() {
        assert_eq!(ignored_paths(" spec.tags,, spec.a.b ,status.x").unwrap(), ["tags".into(), "a.b".into()]);
        assert!(ignored_paths("spec.rules[0]").unwrap_err().contains("[spec.rules[0]]"));
    }

    #[test]
    fn an_oversized_annotation_is_refused_unread() {
        let error = adoption_fields(&annotated(ADOPTION_FIELDS, &"[".repeat(LARGEST_ANNOTATION + 1))).unwrap_err();
        assert!(error.contains("larger than"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_either_understood_or_named(text in "(spec\\.|[a-z0-9_.,\\[\\]{}\": é]){0,24}") {
            match ignored_paths(&text) {
                Ok(paths) => prop_assert!(paths.iter().all(|path| text.contains(path.as_str()))),
                Err(message) => prop_assert!(message.contains("ignore-field-drift")),
            }
            if let Err(message) = adoption_fields(&annotated(ADOPTION_FIELDS, &text)) {
                prop_assert!(message.contains(ADOPTION_FIELDS));
            }
        }
    }
}
