//! The three operations by which a resource is tagged.

use serde_json::{Value, json};
use tack_api::description::Type;

use super::calls::{Call, fill};
use super::meaning::{Handle, Noun, Slot, slots};
use super::resource::{Resource, input, output};
use crate::cloudformation::Schema;
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::naming::snake;
use crate::resolve::Ty;

pub struct Tagging<'m> {
    pub hints: Map,
    /// The extra read that gives the tags, unless the record has them.
    pub read: Option<Map>,
    /// The create call's member for them.
    pub created: Option<&'m str>,
}

/// Whether the member is a map of tags (`""`), or else what its list's items call their key.
fn tag_form(noun: &Noun, slot: &Slot<'_>) -> Option<&'static str> {
    let pair = [("key", "value"), ("tagKey", "tagValue")]
        .into_iter()
        .find(|(key, value)| slot.ty.has(key) && slot.ty.has(value));
    let is_named = ["tags", "tagList", "tagSet", "resourceTags", "tagsToAdd", "addTags", "tagsMap"]
        .contains(&slot.key())
        || slot.key().strip_suffix("Tags").is_some_and(|stem| noun.is_called(&stem.to_lowercase()));
    match slot.ty.kind() {
        _ if !is_named => None,
        Type::Map => slot.ty.item().filter(|value| value.kind() == Type::String).map(|_| ""),
        Type::List => pair.map(|(key, _)| key),
        _ => None,
    }
}

impl<'m> Resource<'m> {
    /// The calls named by one of `verbs`, "tags" and nothing else but the noun or "resource".
    fn tag_calls(&self, verbs: &[&str]) -> Vec<Call<'m>> {
        let is_named = |operation: &&Operation| {
            let name = snake(&operation.name);
            let (verb, rest) = name.split_once('_').unwrap_or_default();
            let is_filler =
                |word: &&str| ["tags", "tagging", "to", "from", "for", "of", "resource", "resources"].contains(word);
            let subject: String = rest.split('_').filter(|word| !is_filler(word)).collect();
            verbs.contains(&verb) && (subject.is_empty() || self.noun.is_called(&subject))
        };
        let about_tags = self
            .model
            .operations
            .values()
            .filter(|it| !it.deprecated && (it.name.contains("Tag") || it.name.starts_with("Untag")))
            .filter(|it| self.published.allows(it));
        let mut calls: Vec<_> = about_tags.filter(is_named).filter_map(|operation| self.tag_call(operation)).collect();
        // A call by the identity does not depend on the record having the ARN.
        let handled = [self.handled("update"), self.handled("read")].concat();
        calls.sort_by_key(|call| {
            let is_handled = handled.iter().any(|it| it.name == call.operation.name);
            (!is_handled, !call.input.iter().any(|(_, source)| source == "id"))
        });
        calls
    }

    fn arn_source(&self) -> Option<String> {
        let is_key = self.own_key().is_some_and(|key| key.meaning.handle == Handle::Arn);
        self.arn.as_ref().map(|arn| format!("observed.{arn}")).or(is_key.then(|| "id".into()))
    }

    /// An ID that AWS assigns may start with its type, as `/hostedzone/Z1` does. A call that is told the type takes it
    /// without.
    fn bare_id(&self) -> Value {
        let is_assigned = self.own_key().is_some_and(|key| key.created.is_some() && key.meaning.handle == Handle::Id);
        if is_assigned { json!({"from": "id", "via": "lastSegment"}) } else { "id".into() }
    }

    fn tag_call(&self, operation: &'m Operation) -> Option<Call<'m>> {
        let mut call = self.call(operation, true).or_else(|| {
            let mut call = self.call_on_parent(operation);
            // With a type beside it, `resourceID` takes whatever names that type. `resourceName` alone is an ARN.
            let is_typed = call.rest.iter().any(|slot| slot.key() == "resourceType");
            let source = if is_typed { self.bare_id() } else { self.arn_source()?.into() };
            fill(
                &mut call,
                |slot| {
                    slot.is_needed()
                        && slot.takes_text()
                        && slot.key().starts_with("resource")
                        && slot.key() != "resourceType"
                },
                source,
            )
            .then_some(call)
        })?;
        let types = call.rest.iter().find(|slot| slot.key() == "resourceType").map(Slot::values).unwrap_or_default();
        let by_id = call.input.iter_mut().find(|(member, source)| member == "resourceID" && source == "id");
        if let Some((_, source)) = by_id.filter(|_| !types.is_empty()) {
            *source = self.bare_id();
        }
        if let Some(name) = types.iter().find(|name| snake(name).replace('_', "").eq_ignore_ascii_case(&self.noun.0)) {
            fill(&mut call, |slot| slot.key() == "resourceType", json!({"value": name}));
        }
        let wants_arn = input(self.model, operation).iter().any(|it| it.key() == "resourceName" && it.says("arn"));
        if let Some((_, source)) = call.input.iter_mut().find(|(member, _)| *member == "resourceName") {
            match self.arn_source() {
                Some(arn) => *source = arn.into(),
                None if wants_arn => return None,
                None => {}
            }
        }
        Some(call)
    }

    pub fn tagging(&self) -> Option<Tagging<'m>> {
        let tag_form = |slot: &Slot<'m>| tag_form(&self.noun, slot);
        let needs_only = |call: &Call<'m>, fits: &dyn Fn(&Slot<'m>) -> bool| {
            call.rest.iter().any(fits) && call.rest.iter().all(|slot| fits(slot) || !slot.is_needed())
        };
        // A member named `tags` is the one, even in a form that cannot be used.
        let created = self
            .created()
            .into_iter()
            .filter(|slot| tag_form(slot).is_some() || slot.key() == "tags")
            .max_by_key(|slot| slot.key() == "tags");
        if created.as_ref().is_some_and(|slot| tag_form(slot).is_none()) {
            return None;
        }
        let form = created.as_ref().and_then(tag_form);
        let takes_tags = |slot: &Slot<'m>| tag_form(slot).is_some_and(|it| form.is_none_or(|form| form == it));
        let takes_keys = |slot: &Slot<'m>| {
            slot.is_list() && ["tag", "key"].iter().any(|word| slot.key().to_lowercase().contains(word))
        };
        let find = |verbs: &[&str], fits: &dyn Fn(&Slot<'m>) -> bool| {
            self.tag_calls(verbs).into_iter().find(|call| needs_only(call, fits))
        };
        let in_parts = find(&["tag", "add", "create", "change"], &takes_tags)
            .zip(find(&["untag", "remove", "delete", "change"], &takes_keys));
        let (add, remove) = match in_parts {
            Some((add, remove)) => (add, Some(remove)),
            None => (find(&["put"], &takes_tags)?, None),
        };
        // A service's one call for all its resources does not tell which of them have tags.
        let is_typed = add.input.iter().any(|(member, _)| *member == "resourceType");
        let is_shown = add.operation.name.contains(&self.noun.0) || is_typed || self.record.has("tags");
        let takes_them = created.is_some() || self.created().iter().any(|slot| slot.key() == "tagSpecifications");
        if !takes_them && !self.schema.map_or(is_shown, Schema::is_taggable) {
            return None;
        }
        let in_record = slots(&self.record).into_iter().find(|slot| tag_form(slot).is_some());
        // Many records have a member for tags that the read leaves empty. So a call of their own is trusted first,
        // unless CloudFormation does without it.
        let handled = self.handled("read");
        let is_needed = |call: &Call<'m>| {
            in_record.is_none() || handled.is_empty() || handled.iter().any(|it| it.name == call.operation.name)
        };
        let listings = self.tag_calls(&["list", "get", "describe"]).into_iter().filter(Call::is_complete);
        let listing = listings.filter(is_needed).find_map(|call| {
            let reply = output(self.model, call.operation);
            let place =
                |ty: &Ty<'m>| slots(ty).into_iter().find(|slot| tag_form(slot).is_some()).map(|slot| slot.key());
            let holders = slots(&reply);
            let nested = || holders.iter().find_map(|it| Some(format!("{}.{}", it.key(), place(&it.ty.innermost())?)));
            Some(call.hints().with("items", place(&reply).map(str::to_owned).or_else(nested)?))
        });
        let mut hints = Map::default().with("add", add.hints()).with_some("remove", remove.as_ref().map(Call::hints));
        if listing.is_none() {
            hints.set("read", in_record?.key());
        }
        let by_type = self.created().into_iter().find(|slot| slot.key() == "tagSpecifications");
        if let Some(specifications) = by_type.as_ref().filter(|_| created.is_none()) {
            let types =
                slots(&specifications.ty.innermost()).into_iter().find(|slot| slot.key() == "resourceType")?.values();
            hints.set(
                "resourceType",
                types.iter().find(|name| name.replace('-', "").eq_ignore_ascii_case(&self.noun.0))?,
            );
        }
        let place = created.as_ref().map(|slot| self.create_path(slot.key()));
        let mut hints = hints.with_some("create", place.filter(|path| path != "tags" || by_type.is_some()));
        let created = created.or(by_type).map(|slot| slot.key());
        if created.is_some() {
            hints.set("mayBeDropped", true);
            hints.choice("mayBeDropped", "Some creates ignore their tags. If this one keeps them, drop this.");
        }
        Some(Tagging { hints, read: listing, created })
    }
}
