//! How large a spec's fields may be. Each limit is above AWS's own quotas.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::interface::object::Object;
use crate::report::Refusal;
use crate::values::text::shortened;

/// In any one list or mapping. AWS's largest quota here is 1,000 rules or routes.
pub const MOST_ENTRIES: usize = 2000;
/// In one field of the spec, at any depth.
pub const MOST_VALUES: usize = 20_000;
/// Of keys and strings, in one field of the spec.
pub const MOST_TEXT: usize = 512 * 1024;

/// Says which limit the spec's field `name` passes, if any. It stops there, and builds nothing.
pub fn excess<'de>(name: &str, field: impl Deserializer<'de>) -> Option<String> {
    let mut tally = Tally::default();
    // An error of any other cause is for whoever decodes the field to report.
    let _ = (&mut tally).deserialize(field);
    tally.passed.map(|limit| format!("spec.{} passes the limit of {limit}", shortened(name, 64)))
}

/// Fails if a field of the object's spec is too large or was left out for that reason, or its variables are unusable.
pub(crate) fn check(object: &Object) -> Result<(), Refusal> {
    let fields = object.spec.as_object().into_iter().flatten();
    let mut excesses = object.oversized.clone();
    excesses.extend(fields.filter_map(|(name, field)| excess(name, field)));
    if excesses.is_empty() { super::variables::check(object) } else { Err(Refusal(excesses.join("; "))) }
}

#[derive(Default)]
struct Tally {
    values: usize,
    text: usize,
    passed: Option<String>,
}

impl Tally {
    /// Counts a value that is the `place`th in its list or mapping.
    fn count<E: Error>(&mut self, place: usize) -> Result<(), E> {
        self.values += 1;
        self.stop_if(place > MOST_ENTRIES, || format!("{MOST_ENTRIES} entries in one list or mapping"))?;
        self.stop_if(self.values > MOST_VALUES, || format!("{MOST_VALUES} values in all"))
    }

    fn stop_if<E: Error>(&mut self, is_past: bool, limit: impl FnOnce() -> String) -> Result<(), E> {
        self.passed = is_past.then(limit);
        if is_past { Err(E::custom("too large")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Tally {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Whatever holds a value counts it, so a scalar adds only its text.
impl<'de> Visitor<'de> for &mut Tally {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut place = 0;
        while items.next_element_seed(&mut *self)?.is_some() {
            place += 1;
            self.count(place)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut place = 0;
        while members.next_key_seed(&mut *self)?.is_some() {
            members.next_value_seed(&mut *self)?;
            place += 1;
            self.count(place)?;
        }
        Ok(())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.text += text.len();
        self.stop_if(self.text > MOST_TEXT, || format!("{} KiB of text", MOST_TEXT / 1024))
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }
}
