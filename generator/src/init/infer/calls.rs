//! Fills an operation's input with the keys that name a resource.

use serde_json::{Value, json};

use super::meaning::{Handle, Meaning, Noun, Slot, slots};
use super::resource::{Key, Resource, input, operation, output};
use crate::init::yaml::Map;
use crate::model::Operation;

/// A page size that any service takes.
const SMALL_PAGE: i64 = 20;

/// A call whose input names the resource.
pub struct Call<'m> {
    pub operation: &'m Operation,
    /// Members and their sources, as the hints write them.
    pub input: Vec<(String, Value)>,
    /// The members that are left.
    pub rest: Vec<Slot<'m>>,
}

impl Call<'_> {
    pub fn is_complete(&self) -> bool {
        !self.rest.iter().any(Slot::is_needed)
    }

    pub fn hints(&self) -> Map {
        let mut input = Map::default();
        self.input.iter().for_each(|(member, source)| input.keep(member, source.clone()));
        Map::default().with("operation", &self.operation.name).with("input", input)
    }
}

impl<'m> Resource<'m> {
    fn takes(&self, slot: &Slot<'m>, key: &Key) -> bool {
        let meaning = slot.meaning(&self.noun);
        let is_named_so = slot.key() == key.name || slot.is_list() && Noun(key.name.clone()).is_plural(slot.key());
        // `policy` in a call about a Policy is its content, if the create takes that too.
        let is_content = || meaning.handle == Handle::Any && self.created().iter().any(|it| it.key() == slot.key());
        let is_meant =
            || meaning.of == key.meaning.of && slot.accepts(meaning.handle, key.meaning.handle) && !is_content();
        slot.takes_text() && (is_named_so || is_meant())
    }

    /// `operation` with the keys of the resource's parents.
    pub fn call_on_parent(&self, operation: &'m Operation) -> Call<'m> {
        let mut call = Call { operation, input: Vec::new(), rest: input(self.model, operation) };
        for key in self.keys.iter().filter(|key| key.meaning.of.is_some()) {
            fill(&mut call, |slot| self.takes(slot, key), format!("id.{}", key.name).into());
        }
        let is_page_size = |slot: &Slot<'m>| slot.is_needed() && slot.key() == "maxResults";
        let largest = call.rest.iter().find(|slot| is_page_size(slot)).and_then(|slot| slot.ty.shape()?.max);
        fill(&mut call, is_page_size, largest.unwrap_or(SMALL_PAGE).into());
        call
    }

    /// `operation`, if it can be told the resource. With `observed`, the record may supply the ARN or ID.
    pub fn call(&self, operation: &'m Operation, observed: bool) -> Option<Call<'m>> {
        let mut call = self.call_on_parent(operation);
        let mut sources: Vec<(Key, String)> =
            self.own_key().map(|key| (key.clone(), "id".to_owned())).into_iter().collect();
        for handle in [Handle::Arn, Handle::Id, Handle::Name].into_iter().filter(|_| observed) {
            let path = if handle == Handle::Arn {
                self.arn.as_deref()
            } else {
                self.own(slots(&self.record), handle).map(|slot| slot.key())
            };
            let key = Key { name: String::new(), meaning: Meaning { of: None, handle }, created: None, default: None };
            sources.extend(path.map(|path| (key, format!("observed.{path}"))));
        }
        // A member that is required comes before one that is not, whichever source it takes.
        let mut named = false;
        for needed in [true, false] {
            for (key, source) in &sources {
                named = named
                    || fill(
                        &mut call,
                        |slot| slot.is_needed() == needed && self.takes(slot, key),
                        source.as_str().into(),
                    );
            }
        }
        let by_parents = self.own_key().is_none() && call.input.len() >= self.keys.len();
        (named || by_parents).then_some(call)
    }

    /// Likewise for a write. If it takes the structure that the create does, that one's members are the call's.
    pub fn write(&self, operation: &'m Operation) -> Option<Call<'m>> {
        let is_wrapper = |slot: &Slot<'m>| Some(slot.key()) == self.wrapper.as_ref().map(Slot::key);
        let Some(wrapper) = input(self.model, operation).into_iter().find(is_wrapper) else {
            return self.call(operation, true);
        };
        let mut call = self.call(operation, true).unwrap_or_else(|| self.call_on_parent(operation));
        call.rest.retain(|slot| !is_wrapper(slot));
        for slot in slots(&wrapper.ty) {
            match self.keys.iter().find(|key| key.name == slot.key()) {
                Some(key) => {
                    call.input.push((format!("{}.{}", wrapper.key(), key.name), format!("id.{}", key.name).into()));
                }
                None => call.rest.push(slot),
            }
        }
        wrapper.ty.has(&self.own_key()?.name).then_some(call)
    }

    /// Fills the required members that the record has too, such as a revision.
    pub fn with_observed(&self, mut call: Call<'m>) -> Call<'m> {
        for held in slots(&self.record) {
            let same =
                |slot: &Slot<'m>| slot.is_needed() && slot.key() == held.key() && held.ty.misfit(&slot.ty).is_none();
            fill(&mut call, same, format!("observed.{}", held.key()).into());
        }
        if let Some(lock) = self.lock() {
            fill(&mut call, |slot| takes_lock(slot, lock), format!("observed.{lock}").into());
        }
        call
    }

    /// The member beside the record that writes must repeat, to show that they are based on the latest read.
    pub fn lock(&self) -> Option<&'m str> {
        let reply = slots(&output(self.model, self.read));
        let mut beside = reply.iter().filter(|slot| slot.is_text() && self.items != "." && !self.many).map(Slot::key);
        let update = operation(self.model, &format!("Update{}", self.noun.0));
        let taken: Vec<_> = update.into_iter().chain([self.delete]).flat_map(|it| input(self.model, it)).collect();
        beside.find(|name| is_lock(name) && !self.record.has(name) && taken.iter().any(|slot| takes_lock(slot, name)))
    }

    /// The read that says whether the resource exists.
    pub fn main_read(&self) -> Option<Call<'m>> {
        let mut call = match self.own_key().filter(|_| self.many) {
            None => self.call(self.read, false).filter(|_| !self.many)?,
            Some(key) => {
                // A list is matched against the key, so its items must have it.
                self.held(&self.record, &key.name, &key.meaning)?;
                let mut by_prefix = self.call_on_parent(self.read);
                let is_prefix = |slot: &Slot<'m>| {
                    slot.is_text()
                        && key.created.is_none()
                        && [format!("{}Prefix", key.name).as_str(), "prefix", "namePrefix"].contains(&slot.key())
                };
                if fill(&mut by_prefix, is_prefix, "id".into()) {
                    by_prefix
                } else {
                    self.call(self.read, false).unwrap_or(by_prefix)
                }
            }
        };
        // Some reads leave parts out unless they are asked for.
        for slot in call.rest.clone() {
            let all = slot.values().iter().find(|value| value.eq_ignore_ascii_case("all"));
            let value = match slot.key() {
                "include" | "attributeNames" if slot.is_list() && !slot.values().is_empty() => {
                    all.map_or(json!(slot.values()), |all| json!([all]))
                }
                "withDecryption" => true.into(),
                _ => continue,
            };
            fill(&mut call, |it| it.key() == slot.key(), json!({"value": value}));
        }
        call.is_complete().then_some(call)
    }
}

/// Such a member changes with each write, so it is never part of an identity.
pub fn is_lock(name: &str) -> bool {
    name.ends_with("Token") || matches!(name, "eTag" | "etag" | "ifMatch" | "revisionID")
}

fn takes_lock(slot: &Slot<'_>, lock: &str) -> bool {
    slot.key() == lock || slot.key() == "ifMatch" && lock.eq_ignore_ascii_case("etag")
}

/// Gives `source` to the first member that `fits`, a lone one before a list.
pub fn fill<'m>(call: &mut Call<'m>, fits: impl Fn(&Slot<'m>) -> bool, source: Value) -> bool {
    let fitting = call.rest.iter().enumerate().filter(|(_, slot)| fits(slot));
    let Some((index, _)) = fitting.min_by_key(|(_, slot)| (!slot.is_needed(), slot.is_list())) else { return false };
    call.input.push((call.rest.remove(index).key().to_owned(), source));
    true
}
