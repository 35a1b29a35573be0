//! The operations that change a resource's fields.

use tack_api::description::Type;

use super::calls::{Call, fill};
use super::candidates::creatable;
use super::fields::Field;
use super::meaning::Slot;
use super::resource::Resource;
use crate::init::yaml::Map;
use crate::model::Operation;

const VERBS: [&str; 4] = ["Update", "Modify", "Put", "Set"];

impl<'m> Resource<'m> {
    /// The calls that may update the resource, the most general first.
    fn setters(&self) -> Vec<Call<'m>> {
        let others: Vec<_> = creatable(self.model)
            .into_iter()
            .filter(|(noun, create)| noun.0 != self.noun.0 && create.name.starts_with("Create"))
            .collect();
        let handled = self.handled("update");
        let setter = |operation: &'m Operation| {
            let subject =
                VERBS.iter().find_map(|verb| operation.name.strip_prefix(verb)).filter(|_| !operation.deprecated)?;
            let is_anothers =
                others.iter().any(|(other, _)| subject.starts_with(&other.0) && !self.noun.0.starts_with(&other.0));
            let call = self.write(operation).filter(|_| !is_anothers)?;
            // In an operation that is not named after the resource, a bare `name` is something else's.
            let names_it = |(member, _): &(String, _)| member.to_lowercase().starts_with(&self.noun.0.to_lowercase());
            let is_handled = handled.iter().any(|it| it.name == operation.name);
            let is_type =
                self.schema.is_some_and(|it| it.resource_name() == subject) || operation.name == self.create.name;
            // Where a type tells which calls update it, another one must at least be named after it.
            let is_its = subject.starts_with(&self.noun.0)
                || is_handled && is_type
                || call.input.iter().any(names_it) && (is_handled || handled.is_empty());
            (is_its && self.published.allows(operation)).then_some(((subject != self.noun.0, !is_handled), call))
        };
        let mut setters: Vec<_> = self.model.operations.values().filter_map(setter).collect();
        setters.sort_by_key(|(rank, _)| *rank);
        setters.into_iter().map(|(_, call)| call).collect()
    }

    /// Settings that the create does not take, but an update does and the record shows.
    pub fn later_fields(&self, fields: &[Field<'m>], state: Option<&str>) -> Vec<Field<'m>> {
        let (created, mut later) = (self.created(), Vec::<Field<'m>>::new());
        for slot in self.setters().into_iter().flat_map(|call| call.rest) {
            let (key, lower) = (slot.key(), slot.key().to_lowercase());
            let is_plain = matches!(slot.ty.kind(), Type::String | Type::Integer | Type::Boolean);
            let is_shown = self.record.reach(&key.into()).is_ok_and(|held| held.ty.kind() == slot.ty.kind());
            let is_bookkeeping =
                ["version", "revision", "token", "etag", "id", "arn"].iter().any(|word| lower.ends_with(word));
            let is_known = created.iter().any(|it| it.key() == key)
                || fields.iter().chain(&later).any(|it| it.name == key || it.read.as_deref() == Some(key));
            let is_handle = slot.meaning(&self.noun).of.is_none() || self.keys.iter().any(|it| it.name == key);
            if is_plain
                && is_shown
                && !is_bookkeeping
                && !is_known
                && !is_handle
                && !self.is_listed(|it| &it.read_only_properties, key)
                && !self.is_listed(|it| &it.create_only_properties, key)
                && !slot.member.deprecated
                && state != Some(key)
            {
                later.push(Field {
                    read: Some(key.to_owned()),
                    required: false,
                    is_later: true,
                    ..Field::new(slot, false)
                });
            }
        }
        later
    }

    /// The `update` hints with their operations. Marks the fields that they cover.
    pub fn routes(&self, fields: &mut [Field<'m>], updates_slowly: bool) -> Vec<(&'m Operation, Map)> {
        let mut routes = Vec::from_iter(self.attribute_route(fields));
        for mut call in self.setters() {
            let takes = |slot: &Slot<'m>, field: &Field<'m>| {
                slot.key() == field.name && !field.is_key && field.ty.misfit(&slot.ty).is_none()
            };
            let (taken, rest): (Vec<_>, Vec<_>) =
                call.rest.into_iter().partition(|slot| fields.iter().any(|field| takes(slot, field)));
            call.rest = rest;
            fill(&mut call, |slot| slot.key() == "overwrite", true.into());
            let is_hurried = fill(&mut call, |slot| slot.key() == "applyImmediately", true.into());
            let call = self.with_observed(call);
            let slot_of = |field: &Field<'m>| taken.iter().find(|slot| takes(slot, field));
            let is_new = |field: &Field<'m>| {
                slot_of(field).is_some() && !field.routed && !field.is_option() && !field.is_create_only
            };
            let routed: Vec<_> = fields.iter().filter(|field| is_new(field)).map(|field| field.name.clone()).collect();
            if routed.is_empty() || !call.is_complete() {
                continue;
            }
            // Slow updates tend to refuse a value that does not change; quick ones, to reset a value that is left out.
            // An HTTP PUT replaces the whole, as does a structure that holds the name.
            let is_whole =
                call.operation.http_method == "PUT" || call.input.iter().any(|(member, _)| member.contains('.'));
            let carries = taken.len() > 1 && (is_whole || !updates_slowly);
            let is_carried = |field: &&Field<'m>| {
                slot_of(field).is_some_and(|slot| {
                    field.is_option()
                        || slot.is_needed() && (field.routed || field.is_create_only)
                        || carries && field.read.is_some() && (is_whole || !field.is_create_only)
                })
            };
            let carried: Vec<_> = fields.iter().filter(is_carried).map(|field| field.name.clone()).collect();
            fields.iter_mut().filter(|field| routed.contains(&field.name)).for_each(|field| field.routed = true);
            let mut route = Map::default().with("fields", routed).with("set", call.hints()).with("carry", carried);
            if is_hurried {
                route.choice("set", "An edit applies at once, even if that interrupts the resource.");
            }
            if carries {
                route.choice("carry", "Unchanged fields are sent too, in case leaving them out resets them. If it does not, drop `carry`.");
            } else if taken.len() > 1 {
                route.choice(
                    "fields",
                    "Only changed fields are sent. List under `carry` any that AWS resets when they are left out.",
                );
            }
            routes.push((call.operation, route));
        }
        routes
    }

    fn attribute_route(&self, fields: &mut [Field<'m>]) -> Option<(&'m Operation, Map)> {
        let (call, settable) = self.attribute_setter()?;
        let has = |key: &str| call.rest.iter().any(|slot| slot.key() == key);
        let one_by_one = has("attributeName") && has("attributeValue");
        let is_settable = |field: &&mut Field<'m>| {
            field.attribute.as_ref().is_some_and(|name| settable.contains(name)) && (one_by_one || has("attributes"))
        };
        let mut names = Vec::new();
        for field in fields.iter_mut().filter(is_settable) {
            field.routed = true;
            names.push(field.name.clone());
        }
        (!names.is_empty()).then(|| {
            (
                call.operation,
                Map::default()
                    .with("fields", names)
                    .with("set", call.hints())
                    .with_some("each", one_by_one.then_some(true)),
            )
        })
    }
}
