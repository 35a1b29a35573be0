//! The annotations by which a user steers one object.

use std::collections::BTreeSet;

use tack_api::description::{Kind, Path, Type};
use tack_api::names::annotation::*;

use crate::decide::members::is_collection;
use crate::desired::references::field_filled_by;
use crate::interface::object::Object;
use crate::report::Refusal;
use crate::values::bind::last_segment;
use crate::values::text::shortened;
use crate::{Identity, Settings};

/// The most bytes in `adoption-fields`, `ignore-field-drift` or `shared-fields`.
pub const LARGEST_ANNOTATION: usize = 16 * 1024;
/// An advisory names this many paths that lead nowhere.
const MOST_STRAY_PATHS: usize = 5;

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
    pub delete_data: bool,
    /// Only a preview sets it, for [`Deletion::looks_ahead`](crate::hooks::Deletion::looks_ahead).
    pub looks_ahead: bool,
    pub ignored: Vec<Path>,
    /// Fields from which Tack removes only what it added.
    pub shared: BTreeSet<Path>,
    /// Annotations that have no effect, and why.
    pub advisories: Vec<String>,
}

impl Controls {
    /// Fails on a value that is not understood: guessing could delete something.
    pub fn of(kind: &Kind, object: &Object, settings: &Settings) -> Result<Self, Refusal> {
        let flag = |name: &str| match object.annotation(name).map(|value| (value, value.trim().to_ascii_lowercase())) {
            None => Ok(false),
            Some((_, word)) if matches!(word.as_str(), "true" | "false" | "") => Ok(word == "true"),
            Some((value, _)) => Err(Refusal(format!(
                "annotation {name} is {:?}; it must be \"true\" or \"false\"",
                shortened(value, 64)
            ))),
        };
        let adoption = match object.annotation(ADOPTION_POLICY) {
            None => None,
            Some("adopt") => Some(Adoption::Adopt),
            Some("adopt-or-create") => Some(Adoption::AdoptOrCreate),
            Some(value) => {
                let value = shortened(value, 64);
                return Err(Refusal(format!(
                    "unrecognized adoption policy {value}. Supported policies are \"adopt\" and \"adopt-or-create\" (annotation {ADOPTION_POLICY})"
                )));
            }
        };
        let ignored =
            if settings.ignore_field_drift_gate { spec_paths(object, IGNORE_FIELD_DRIFT)? } else { Vec::new() };
        let gated = [
            (ADOPTION_POLICY, "ResourceAdoption", settings.adoption_gate),
            (IGNORE_FIELD_DRIFT, "IgnoreFieldDrift", settings.ignore_field_drift_gate),
            (READ_ONLY, "ReadOnlyResources", settings.read_only_gate),
        ];
        let shut_out = gated.iter().filter(|(name, _, is_on)| !is_on && object.annotation(name).is_some());
        let shut_out =
            shut_out.map(|(name, gate, _)| format!("annotation {name} has no effect: feature gate {gate} is off"));
        let stray = ignored.iter().filter(|path| !names_something(kind, path));
        let stray = stray.map(|path| format!("annotation {IGNORE_FIELD_DRIFT} names spec.{path}, which is no field"));
        Ok(Self {
            adoption: adoption.filter(|_| settings.adoption_gate),
            adopted: flag(ADOPTED)?,
            read_only: settings.read_only_gate && flag(READ_ONLY)?,
            paused: flag(PAUSED)?,
            protected: flag(DELETION_PROTECTION)?,
            take_ownership: flag(TAKE_OWNERSHIP)?,
            delete_data: flag(DELETE_DATA)? || settings.delete_data,
            looks_ahead: false,
            shared: spec_paths(object, SHARED_FIELDS)?
                .iter()
                .map(|it| shared_field(kind, it))
                .collect::<Result<_, _>>()?,
            advisories: shut_out.chain(stray.take(MOST_STRAY_PATHS)).collect(),
            ignored,
        })
    }
}

/// Whether `path` is a field of the spec, a member of one, or a key of a map or of the tags.
fn names_something(kind: &Kind, path: &Path) -> bool {
    let is_keyed = kind.spec.at(&path.parent()).is_some_and(|parent| parent.r#type == Type::Map);
    kind.spec.at(path).is_some() || is_keyed || kind.tags.as_ref().is_some_and(|tags| path.below(&tags.field).is_some())
}

/// A reference stands for the field that it fills. A slip here would remove what others keep, so it is an error.
fn shared_field(kind: &Kind, path: &Path) -> Result<Path, Refusal> {
    let reference = kind.references.iter().find(|reference| reference.path == *path);
    let path = reference.map_or_else(|| path.clone(), |reference| field_filled_by(kind, reference));
    let collections = kind.fields.iter().filter(|field| is_collection(kind, field)).map(|field| &field.path);
    let known: Vec<_> = collections.chain(kind.tags.iter().map(|tags| &tags.field)).collect();
    if known.contains(&&path) {
        return Ok(path);
    }
    let known: Vec<_> = known.iter().map(|path| format!("spec.{path}")).collect();
    let known = if known.is_empty() { "nothing".into() } else { known.join(", ") };
    let path = shortened(path.as_str(), 64);
    Err(Refusal(format!("annotation {SHARED_FIELDS} names spec.{path}, but a {} can share only {known}", kind.kind)))
}

fn within_limit(name: &str, text: &str) -> Result<(), Refusal> {
    if text.len() > LARGEST_ANNOTATION {
        return Err(Refusal(format!("annotation {name} is larger than {LARGEST_ANNOTATION} bytes")));
    }
    Ok(())
}

/// The paths in an annotation, relative to the spec.
fn spec_paths(object: &Object, annotation: &str) -> Result<Vec<Path>, Refusal> {
    let text = object.annotation(annotation).unwrap_or_default();
    within_limit(annotation, text)?;
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    let entries = text.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    let (paths, malformed): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.split('.').all(is_name));
    if !malformed.is_empty() {
        return Err(Refusal(format!(
            "{} annotation contains malformed paths [{}]; fix the annotation before reconciliation can proceed",
            last_segment(annotation),
            shortened(&malformed.join(" "), 256)
        )));
    }
    // People leave out the `spec.`, and ignoring such a path would repair the very drift that it was to spare.
    Ok(paths.into_iter().map(Path::new).map(|path| path.below(&"spec".into()).unwrap_or(path)).collect())
}

/// The identifiers in `adoption-fields`, if the annotation is there.
pub(crate) fn adoption_fields(object: &Object) -> Result<Option<Identity>, Refusal> {
    let Some(text) = object.annotation(ADOPTION_FIELDS).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    within_limit(ADOPTION_FIELDS, text)?;
    let fields = serde_json::from_str(text);
    fields
        .map(Some)
        .map_err(|error| Refusal(format!("annotation {ADOPTION_FIELDS} must be a JSON object of strings: {error}")))
}

/// Whether a deletion policy says to retain. `source` is where the value stands, for the message.
pub(crate) fn retains(value: &str, source: &str) -> Result<bool, Refusal> {
    match value {
        "delete" => Ok(false),
        "retain" => Ok(true),
        _ => Err(Refusal(format!(
            "{source} is {:?}; it must be \"delete\" or \"retain\", and until then nothing is deleted",
            shortened(value, 64)
        ))),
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

    fn ignored_paths(text: &str) -> Result<Vec<Path>, Refusal> {
        spec_paths(&annotated(IGNORE_FIELD_DRIFT, text), IGNORE_FIELD_DRIFT)
    }

    #[test]
    fn a_misspelled_protection_is_refused_rather_than_read_as_off() {
        let error =
            Controls::of(&Kind::default(), &annotated(DELETION_PROTECTION, "yes"), &Settings::default()).unwrap_err().0;
        assert!(error.contains(DELETION_PROTECTION) && error.contains("\"true\""));
    }

    #[test]
    fn ignored_paths_are_trimmed_and_relative_to_the_spec() {
        assert_eq!(ignored_paths(" spec.tags,, spec.a.b ,rules").unwrap(), ["tags", "a.b", "rules"].map(Path::from));
        assert!(ignored_paths("spec.rules[0]").unwrap_err().0.contains("[spec.rules[0]]"));
    }

    #[test]
    fn an_oversized_annotation_is_refused_unread() {
        let error = adoption_fields(&annotated(ADOPTION_FIELDS, &"[".repeat(LARGEST_ANNOTATION + 1))).unwrap_err().0;
        assert!(error.contains("larger than"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_either_understood_or_named(text in "(spec\\.|[a-z0-9_.,\\[\\]{}\": é]){0,24}") {
            match ignored_paths(&text) {
                Ok(paths) => prop_assert!(paths.iter().all(|path| text.contains(path.as_str()))),
                Err(Refusal(message)) => prop_assert!(message.contains("ignore-field-drift")),
            }
            if let Err(Refusal(message)) = adoption_fields(&annotated(ADOPTION_FIELDS, &text)) {
                prop_assert!(message.contains(ADOPTION_FIELDS));
            }
        }
    }
}
