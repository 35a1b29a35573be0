//! The three operations by which a resource is tagged.

use serde_json::json;
use tack_api::description::Type;

use super::calls::{Call, fill};
use super::meaning::{Noun, Slot, slots};
use super::resource::{Resource, output};
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::naming::snake;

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
            let is_filler = |word: &&str| ["tags", "to", "from", "for", "of", "resource", "resources"].contains(word);
            let subject: String = rest.split('_').filter(|word| !is_filler(word)).collect();
            verbs.contains(&verb) && (subject.is_empty() || self.noun.is_called(&subject))
        };
        let about_tags = self
            .model
            .operations
            .values()
            .filter(|it| !it.deprecated && (it.name.contains("Tag") || it.name.starts_with("Untag")));
        let mut calls: Vec<_> = about_tags.filter(is_named).filter_map(|operation| self.tag_call(operation)).collect();
        // A call by the identity does not depend on the record having the ARN.
        calls.sort_by_key(|call| !call.input.iter().any(|(_, source)| source == "id"));
        calls
    }

    fn tag_call(&self, operation: &'m Operation) -> Option<Call<'m>> {
        let mut call = self.call(operation, true).or_else(|| {
            let mut call = self.call_on_parent(operation);
            // With a type beside it, `resourceID` takes whatever names that type. `resourceName` alone is an ARN.
            let is_typed = call.rest.iter().any(|slot| slot.key() == "resourceType");
            let source = if is_typed { "id".to_owned() } else { format!("observed.{}", self.arn.as_ref()?) };
            fill(
                &mut call,
                |slot| {
                    slot.is_needed()
                        && slot.takes_text()
                        && slot.key().starts_with("resource")
                        && slot.key() != "resourceType"
                },
                source.into(),
            )
            .then_some(call)
        })?;
        let types = call.rest.iter().find(|slot| slot.key() == "resourceType").map(Slot::values).unwrap_or_default();
        if let Some(name) = types.iter().find(|name| snake(name).replace('_', "").eq_ignore_ascii_case(&self.noun.0)) {
            fill(&mut call, |slot| slot.key() == "resourceType", json!({"value": name}));
        }
        let by_name = call.input.iter_mut().find(|(member, _)| *member == "resourceName");
        if let (Some((_, source)), Some(arn)) = (by_name, &self.arn) {
            *source = format!("observed.{arn}").into();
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
        let add = self.tag_calls(&["tag", "add", "create"]).into_iter().find(|call| needs_only(call, &takes_tags))?;
        let remove =
            self.tag_calls(&["untag", "remove", "delete"]).into_iter().find(|call| needs_only(call, &takes_keys))?;
        let listing =
            self.tag_calls(&["list", "get", "describe"]).into_iter().filter(Call::is_complete).find_map(|call| {
                let tags =
                    slots(&output(self.model, call.operation)).into_iter().find(|slot| tag_form(slot).is_some())?;
                Some(call.hints().with("items", tags.key()))
            });
        let mut hints = Map::default().with("add", add.hints()).with("remove", remove.hints());
        // Many records have a member for tags that the read leaves empty, so a call of their own is trusted first.
        if listing.is_none() {
            hints.set("read", slots(&self.record).iter().find(|slot| tag_form(slot).is_some())?.key());
        }
        let by_type = self.created().into_iter().find(|slot| slot.key() == "tagSpecifications");
        if let Some(specifications) = &by_type {
            let types =
                slots(&specifications.ty.innermost()).into_iter().find(|slot| slot.key() == "resourceType")?.values();
            hints.set(
                "resourceType",
                types.iter().find(|name| name.replace('-', "").eq_ignore_ascii_case(&self.noun.0))?,
            );
        }
        let hints = hints.with_some("create", created.as_ref().map(Slot::key).filter(|key| *key != "tags"));
        Some(Tagging { hints, read: listing, created: created.or(by_type).map(|slot| slot.key()) })
    }
}
