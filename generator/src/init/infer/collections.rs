//! Lists of names, IDs or ARNs that have calls to add and remove one, as a role's policies have.

use tack_api::description::Type;

use super::Draft;
use super::calls::{Call, fill};
use super::candidates::subject;
use super::fields::Field;
use super::meaning::{Slot, slots};
use super::resource::{listed, output};
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::naming::crd_key;
use crate::resolve::Ty;

const VERBS: [(&str, &str); 4] =
    [("Add", "Remove"), ("Associate", "Disassociate"), ("Attach", "Detach"), ("Register", "Deregister")];

/// Where the members are shown: a path in the record, and the extra read that it starts with.
type Place = (String, Option<(String, Map)>);

/// The one member that `call` still needs, if it takes free text. The call is then given the item there.
fn take_item<'m>(call: &mut Call<'m>) -> Option<Slot<'m>> {
    let needed =
        call.rest.iter().find(|slot| slot.is_needed() && slot.takes_text() && slot.values().is_empty())?.clone();
    (fill(call, |slot| slot.key() == needed.key(), "item".into()) && call.is_complete()).then_some(needed)
}

/// What to add to the path of `list` to reach the texts that are called `one`, or together `many`.
fn texts_in(list: &Slot<'_>, one: &str, many: &str) -> Option<String> {
    if list.takes_text() {
        return (list.key() == many).then(String::new);
    }
    slots(&list.ty.innermost()).iter().any(|it| it.key() == one && it.is_text()).then(|| format!(".{one}"))
}

impl<'m> Draft<'m> {
    /// Adds the field whose members `write` adds, unless the create has it, and gives its route.
    pub(super) fn collection(&mut self, write: &'m Operation) -> Option<Map> {
        let resource = &self.resource;
        let undoes = |other: &&Operation| {
            VERBS.iter().filter_map(|(add, remove)| subject(write, &[*add]).zip(subject(other, &[*remove]))).any(
                |(added, removed)| added == removed || added.replace("To", "From").replace("With", "From") == removed,
            )
        };
        let undo = resource.handled("update").into_iter().find(undoes).filter(|_| !write.name.contains("Tag"))?;
        let (mut add, mut remove) = (resource.call_on_part(write)?, resource.call_on_part(undo)?);
        // A member such as `resourceARN` does not say what it names, so it is no clue to where that is shown.
        let member = take_item(&mut add).filter(|it| it.meaning(&resource.noun).of.is_some())?;
        take_item(&mut remove).filter(|it| it.key() == member.key())?;
        let (one, name) = match member.key() {
            many if member.is_list() => (many.trim_end_matches('s'), many.to_owned()),
            one => (one, one.strip_suffix('y').map_or_else(|| format!("{one}s"), |stem| format!("{stem}ies"))),
        };
        let is_drained = resource.handled("delete").iter().any(|it| it.name == undo.name);

        if let Some(field) = self.spec.fields.iter_mut().find(|field| field.name == name) {
            let is_open = field.read.is_some() && !field.routed && !field.is_create_only;
            (is_open && field.ty.kind() == Type::List && field.slot.takes_text()).then(|| field.routed = true)?;
        } else {
            let (path, read) = self.place_of(one, &name).filter(|(path, _)| *path == name || self.is_free(&name))?;
            let ty = Ty::List(Box::new(Ty::Scalar(Type::String)));
            self.spec.reads.extend(read);
            self.spec.fields.push(Field { name: name.clone(), ty, ..Field::later(member, path) });
        }
        self.drain.extend(is_drained.then(|| name.clone()));
        Some(Map::default().with("fields", vec![name]).with("add", add.hints()).with("remove", remove.hints()))
    }

    /// The record, or else a read that CloudFormation makes, has to show the members in just one place.
    fn place_of(&self, one: &str, many: &str) -> Option<Place> {
        let resource = &self.resource;
        let lists = slots(&resource.record).into_iter().filter(Slot::is_list);
        let mut places: Vec<Place> =
            lists.filter_map(|list| Some((format!("{}{}", list.key(), texts_in(&list, one, many)?), None))).collect();
        let listing = |read: &'m Operation| {
            let name = crd_key(subject(read, &["List", "Describe", "Get"])?);
            let call = resource.call_on_part(read).filter(|call| call.is_complete() && self.is_free(&name))?;
            let list = listed(&output(resource.model, read))?;
            let hints = call.hints().with("items", list.key()).with("whenUsed", true);
            Some((format!("{name}{}", texts_in(&list, one, many)?), Some((name, hints))))
        };
        if places.is_empty() {
            let reads = resource.handled("read").into_iter().filter(|read| read.name != resource.read.name);
            places.extend(reads.filter_map(listing));
        }
        places.pop().filter(|_| places.is_empty())
    }
}
