//! How resources are listed, and how one is found again when AWS assigned its ID and the reply was lost.

use super::calls::{Call, fill};
use super::meaning::{Handle, Slot, slots};
use super::resource::{Resource, listed, of_plural, operation, output};
use crate::init::skip::Skip;
use crate::init::yaml::Map;
use crate::resolve::Ty;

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
        let operations = of_plural(self.model, &self.noun, &["List", "Describe", "Get"]);
        operations.into_iter().map(|operation| self.call_on_parent(operation)).filter(Call::is_complete).find_map(
            |call| {
                let list = listed(&output(self.model, call.operation))?;
                let (hints, item) = (call.hints().with("items", list.key()), list.ty.innermost());
                if list.takes_text() {
                    return (list.meaning(&self.noun) == key.meaning).then_some((hints, item));
                }
                Some((hints.with("key", self.held(&item, &key.name, &key.meaning)?), item))
            },
        )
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
        let name = self.own(self.created(), Handle::Name);
        let by_name =
            name.as_ref().and_then(|name| {
                self.lookup(name).or_else(|| {
                    let (hints, item) = listing.clone()?;
                    let path = self.own(slots(&item), Handle::Name)?.key();
                    Some(hints.with(
                        "match",
                        vec![Map::default().with("path", path).with("is", format!("spec.{}", name.key()))],
                    ))
                })
            });
        let can_scan = is_tagged_at_create && listing.is_some();
        let has_token = self.created().iter().any(Slot::is_token);
        match (name, by_name) {
            (Some(name), Some(find)) if name.member.required || !can_scan && !has_token => {
                (searches.find, searches.name) = (Some(find), Some(name.key()));
            }
            _ if can_scan => searches.by_owner_tag = true,
            _ if has_token => {}
            _ => return Err(Skip::CouldLeak),
        }
        Ok(searches)
    }
}
