//! How resources are listed, and how one is found again when AWS assigned its ID and the reply was lost.

use super::calls::{Call, fill};
use super::candidates::subject;
use super::meaning::{Handle, Slot, slots};
use super::resource::{Resource, listed, of_plural, operation, output};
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
    pub by_owner_tag: bool,
}

impl<'m> Resource<'m> {
    /// A listing whose items have the last key, and the type of those items.
    fn listing(&self) -> Option<(Map, Ty<'m>)> {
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
        operations.into_iter().map(|operation| self.call_on_parent(operation)).filter(lists_all).find_map(|call| {
            let list = listed(&output(self.model, call.operation))?;
            let (hints, item) = (call.hints().with("items", list.key()), list.ty.innermost());
            if list.takes_text() {
                return (list.meaning(&self.noun) == key.meaning).then_some((hints, item));
            }
            Some((hints.with("key", self.held(&item, &key.name, &key.meaning)?), item))
        })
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

    pub fn searches(&self, is_tagged_at_create: bool) -> Result<Searches<'m>, Skip> {
        let listing = self.listing();
        let mut searches = Searches { list: listing.as_ref().map(|(hints, _)| hints.clone()), ..Searches::default() };
        if self.keys.iter().all(|key| key.created.is_none()) {
            return Ok(searches);
        }
        let matching = |slot: &Slot<'m>, path: &str, hints: Map| {
            hints.with("match", vec![Map::default().with("path", path).with("is", format!("spec.{}", slot.key()))])
        };
        // AWS keeps a caller's reference as it was sent and for one resource only, which it need not do for a name.
        if let Some((hints, item)) = &listing
            && let Some(reference) =
                self.created().into_iter().find(|it| REFERENCES.contains(&it.key()) && it.is_needed())
            && item.has(reference.key())
        {
            let find = matching(&reference, reference.key(), hints.clone());
            return Ok(Searches { find: Some(find), name: Some(reference.key()), ..searches });
        }
        let name = self.own(self.created(), Handle::Name);
        let by_name = name.as_ref().and_then(|name| {
            self.lookup(name).or_else(|| {
                let (hints, item) = listing.clone()?;
                Some(matching(name, self.own(slots(&item), Handle::Name)?.key(), hints))
            })
        });
        let can_scan = is_tagged_at_create && listing.is_some();
        // A client token is not enough: it finds nothing for an object that is deleted before the create is repeated.
        match (name, by_name) {
            (Some(name), Some(find)) if name.member.required || !can_scan => {
                (searches.find, searches.name) = (Some(find), Some(name.key()));
            }
            _ if can_scan => searches.by_owner_tag = true,
            _ => return Err(Skip::CouldLeak),
        }
        Ok(searches)
    }
}
