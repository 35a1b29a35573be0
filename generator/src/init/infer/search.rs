//! How resources are listed, and how one is found again when AWS assigned its ID and the reply was lost.

use serde_json::json;

use super::calls::{Call, fill};
use super::candidates::subject;
use super::meaning::{Handle, Meaning, Slot, slots};
use super::resource::{Resource, listed, of_plural, operation, output};
use super::tags::Tagging;
use crate::init::skip::Skip;
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::resolve::Ty;

/// Members by which a caller makes a create unique.
const REFERENCES: [&str; 3] = ["callerReference", "creationToken", "creatorRequestID"];

/// The hints that go under `list`, `find` and `findByOwnerTag`.
#[derive(Default)]
pub struct Searches<'m> {
    pub list: Option<Map>,
    pub find: Option<Map>,
    /// The spec field that `find` goes by, which must then be set.
    pub name: Option<&'m str>,
    /// The create's member that takes the client token, and that `find` goes by.
    pub token: Option<&'m str>,
    pub by_owner_tag: bool,
    /// The create may answer with a stranger's resource, which no search would have found first.
    pub returns_existing: bool,
}

/// A listing whose items have the last key.
struct Listing<'m> {
    hints: Map,
    item: Ty<'m>,
    /// It lists only what lies under a parent that the spec names.
    needs_spec: bool,
}

/// Gives every value to a filter that has a default, since a resource that the listing hides would be made twice.
fn open_filters(call: &mut Call<'_>) {
    for outer in &call.rest {
        let inner = slots(&outer.ty).into_iter().map(|slot| (format!("{}.{}", outer.key(), slot.key()), slot));
        for (path, slot) in [(outer.key().to_owned(), outer.clone())].into_iter().chain(inner) {
            let narrows =
                ["Default filtering", "used as a default"].iter().any(|it| slot.member.documentation.contains(it));
            if narrows && slot.is_list() && !slot.values().is_empty() {
                call.input.push((path, json!({"value": slot.values()})));
            }
        }
    }
}

impl<'m> Resource<'m> {
    fn listing(&self) -> Option<Listing<'m>> {
        let key = self.own_key()?;
        let verbs = ["List", "Describe", "Get"];
        let mut operations = of_plural(self.model, &self.noun, &verbs);
        // A type's handler may list the parents too, and their items may well have a member like the key.
        let is_about_it = |it: &&Operation| subject(it, &verbs).is_some_and(|it| it.starts_with(&self.noun.0));
        operations.extend(self.handled("list").into_iter().filter(is_about_it));
        operations.retain(|operation| self.published.allows(operation));
        // Some listings need one of their optional members, which only their documentation tells.
        let lists_all = |call: &Call<'m>| {
            call.is_complete() && !(call.input.is_empty() && call.operation.documentation.contains("must specify"))
        };
        let calls = || operations.iter().map(|operation| self.call_on_parent(operation));
        let whole = calls().map(|call| (call, false));
        let partial = calls().filter(|_| key.created.is_some()).map(|call| (self.under_parent(call), true));
        whole.chain(partial).filter(|(call, _)| lists_all(call)).find_map(|(mut call, needs_spec)| {
            open_filters(&mut call);
            let list = listed(&output(self.model, call.operation))?;
            let without_parent = needs_spec.then(|| self.not_found_codes(call.operation));
            let hints = call.hints().with("items", list.key()).with_some("emptyOn", without_parent);
            let item = list.ty.innermost();
            if list.takes_text() {
                let Meaning { of, handle } = list.meaning(&self.noun);
                let are_arns = handle == Handle::Any && key.meaning.handle == Handle::Arn && list.says("arns");
                let are_keys = of.is_none() && (handle == key.meaning.handle || are_arns);
                return are_keys.then_some(Listing { hints, item, needs_spec });
            }
            Some(Listing { hints: hints.with("key", self.held(&item, &key.name, &key.meaning)?), item, needs_spec })
        })
    }

    /// Tells a listing what the create must be told too: all of that which it requires, or else one parent.
    fn under_parent(&self, mut call: Call<'m>) -> Call<'m> {
        let is_complete = call.is_complete();
        for given in self.created().iter().filter(|it| it.is_needed() && it.is_text() && !it.is_token()) {
            let Meaning { of, handle } = given.meaning(&self.noun);
            let is_parent = is_complete && call.input.is_empty() && matches!(handle, Handle::Id | Handle::Arn);
            let takes_it = |slot: &Slot<'m>| {
                slot.key() == given.key() && slot.is_text() && of.is_some() && (slot.is_needed() || is_parent)
            };
            fill(&mut call, takes_it, format!("spec.{}", given.key()).into());
        }
        call
    }

    /// An operation such as `GetQueueUrl`, which turns a name into the key.
    fn lookup(&self, name: &Slot<'m>) -> Option<Map> {
        let key = self.own_key()?;
        let lookup = ["Url", "Id", "Arn", "ByName"]
            .iter()
            .find_map(|ending| operation(self.model, &format!("Get{}{ending}", self.noun.0)))?;
        let mut call = self.call_on_parent(lookup);
        let is_told = fill(&mut call, |slot| slot.key() == name.key(), format!("spec.{}", name.key()).into());
        let held = self.held(&output(self.model, lookup), &key.name, &key.meaning)?;
        (is_told && call.is_complete()).then(|| call.hints().with("items", ".").with("key", held))
    }

    pub fn searches(&self, tagging: Option<&Tagging<'m>>) -> Result<Searches<'m>, Skip> {
        let listing = self.listing();
        let list = listing.as_ref().filter(|it| !it.needs_spec).map(|it| it.hints.clone());
        let mut searches = Searches { list, ..Searches::default() };
        if self.keys.iter().all(|key| key.created.is_none()) {
            return Ok(searches);
        }
        let matching = |slot: &Slot<'m>, path: &str, hints: Map| {
            hints.with("match", vec![Map::default().with("path", path).with("is", format!("spec.{}", slot.key()))])
        };
        // AWS keeps a caller's reference as it was sent and for one resource only, which it need not do for a name.
        if let Some(Listing { hints, item, .. }) = &listing
            && let Some(reference) =
                self.created().into_iter().find(|it| REFERENCES.contains(&it.key()) && it.is_needed())
            && item.has(reference.key())
        {
            let find = matching(&reference, reference.key(), hints.clone());
            // The token is forgotten with the object's state, so after that only the tag can find it.
            let by_owner_tag = tagging.is_some() && searches.list.is_some();
            return Ok(Searches { find: Some(find), token: Some(reference.key()), by_owner_tag, ..searches });
        }
        let name = self.own(self.created(), Handle::Name);
        let by_name = name.as_ref().and_then(|name| {
            self.lookup(name).or_else(|| {
                let Listing { hints, item, .. } = listing.as_ref()?;
                Some(matching(name, self.own(slots(item), Handle::Name)?.key(), hints.clone()))
            })
        });
        let can_scan = tagging.is_some_and(|it| it.created.is_some()) && listing.is_some();
        // A client token is not enough: it finds nothing for an object that is deleted before the create is repeated.
        match (name, by_name) {
            (Some(name), Some(find)) if name.member.required || !can_scan => {
                (searches.find, searches.name) = (Some(find), Some(name.key()));
            }
            _ if can_scan => (searches.list, searches.by_owner_tag) = (listing.map(|it| it.hints), true),
            _ => return Err(Skip::CouldLeak),
        }
        searches.returns_existing = searches.by_owner_tag
            && self.create.documentation.contains("idempotent")
            && !self.created().iter().any(|it| it.is_token() || it.is_unmarked_token());
        Ok(searches)
    }
}
