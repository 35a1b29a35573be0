//! Infers a kind's hints from the model and from CloudFormation's schema.
//!
//! Where no schema tells, it goes by AWS's naming conventions, which none promises. So whatever is a judgement
//! gets a comment, and a resource whose identity or safety is in doubt is skipped with the reason.

mod calls;
mod candidates;
mod collections;
mod defaults;
mod fields;
mod meaning;
mod references;
mod resource;
mod routes;
mod search;
mod settings;
mod states;
mod tags;

pub use candidates::{Candidate, candidates};
pub use fields::Field;
pub use meaning::{Handle, Slot, slots};
pub use references::{Link, link};
use serde_json::json;
use tack_api::description::Type;
use tack_api::names::VARIABLES;

use self::fields::Spec;
use self::resource::Resource;
use self::search::Searches;
use self::states::States;
use self::tags::Tagging;
use super::skip::Skip;
use super::yaml::Map;
use crate::cloudformation::Published;
use crate::model::{Model, Operation};
use crate::naming::kind_name;

/// Members of a record that count what the resource stores.
const DATA_COUNTS: [&str; 3] = ["eventCount", "numberOfRecoveryPoints", "storedBytes"];

/// Everything inferred about one kind.
pub struct Draft<'m> {
    pub kind: String,
    pub resource: Resource<'m>,
    pub spec: Spec<'m>,
    status: Vec<&'m str>,
    tagging: Option<Tagging<'m>>,
    searches: Searches<'m>,
    states: Option<States>,
    routes: Vec<(&'m Operation, Map)>,
    /// The collections that CloudFormation may empty before the delete.
    drain: Vec<String>,
}

impl<'m> Draft<'m> {
    pub fn infer(model: &'m Model, published: &'m Published, candidate: &Candidate<'m>) -> Result<Self, Skip> {
        let resource = Resource::find(model, published, candidate)?;
        let tagging = resource.tagging();
        let searches = resource.searches(tagging.as_ref())?;
        let states = resource.states();
        let mut spec = resource.spec(tagging.as_ref());
        for field in &mut spec.fields {
            field.is_token = searches.token == Some(&field.name);
            field.required = (field.required || searches.name == Some(&field.name)) && !field.is_token;
        }
        spec.fields.extend(resource.later_fields(&spec.fields, states.as_ref().map(|states| states.path.as_str())));
        references::refer_to_shipped_kinds(&mut spec.fields, &model.signing_name);
        let routes = resource.routes(&mut spec.fields, states.as_ref().is_some_and(|states| states.updates_slowly));
        spec.fields.retain(|field| field.routed || !field.is_later);
        let status = status(&resource, &spec, states.as_ref());
        let (kind, drain) = (kind_name(&candidate.noun.0), Vec::new());
        Ok(Self { kind, resource, spec, status, tagging, searches, states, routes, drain })
    }

    /// Adds the settings and collections that have calls of their own. Says whether there are any.
    pub fn add_parts(&mut self) -> bool {
        let before = self.routes.len();
        for write in self.resource.handled("update") {
            if self.routes.iter().all(|(known, _)| known.name != write.name) {
                let route = self.setting(write).or_else(|| self.collection(write));
                self.routes.extend(route.map(|route| (write, route)));
            }
        }
        self.routes.len() > before
    }

    /// Whether a new field or read could go by this name.
    fn is_free(&self, name: &str) -> bool {
        !self.resource.record.has(name)
            && !["tags", VARIABLES].contains(&name)
            && self.resource.created().iter().all(|slot| slot.key() != name)
            && self.spec.fields.iter().all(|field| field.name != name)
            && self.spec.reads.iter().all(|(known, _)| known != name)
    }

    pub fn hints(&self) -> Map {
        let resource = &self.resource;
        let key =
            |key: &resource::Key| Map::default().with("name", &key.name).with_some("created", key.created.as_ref());
        let without_body = self.body().map(|path| json!([{path: [null, "", "{}"]}]));
        let read = resource.main_read().map(|call| call.hints().with("items", &resource.items));
        let read = read.map(|read| read.with_some("except", without_body));
        let delete = resource.call(resource.delete, true).map(|call| resource.with_observed(call));
        let (mut spec, mut reads, mut status) = (Map::default(), Map::default(), Map::default());
        self.spec.fields.iter().for_each(|field| field.write(&mut spec));
        self.spec.reads.iter().for_each(|(name, read)| reads.set(name, read.clone()));
        if let Some((lock, call)) = resource.lock().zip(resource.main_read()) {
            reads.set(lock, call.hints().with("items", lock));
        }
        let reads = reads.with_some("tags", self.tagging.as_ref().and_then(|tagging| tagging.read.clone()));
        let assigned =
            resource.keys.iter().filter(|key| key.created.is_some() && key.name != "arn").map(|key| key.name.as_str());
        let assigned: Vec<_> = assigned.filter(|name| !self.status.contains(name)).collect();
        assigned.iter().chain(&self.status).for_each(|name| status.keep(name, Map::default()));
        let writes: Vec<_> = self.routes.iter().map(|(operation, _)| *operation).collect();

        let create = Map::default()
            .with("operation", &resource.create.name)
            .with_some("token", self.searches.token.or(resource.unmarked_token()))
            .with_some("returnsExisting", self.searches.returns_existing.then_some(true));
        let mut hints = Map::default()
            .with("identity", resource.keys.iter().map(key).collect::<Vec<_>>())
            .with_some("arn", resource.arn.as_ref())
            .with("create", create)
            .with_some("read", read)
            .with("reads", reads)
            .with_some("list", self.searches.list.clone())
            .with("find", Vec::from_iter(self.searches.find.clone()))
            .with_some("findByOwnerTag", self.searches.by_owner_tag.then_some("scan"))
            .with_some("delete", delete.as_ref().map(|call| call.hints().with("data", self.data())))
            .with_some("tags", self.tagging.as_ref().map(|tagging| tagging.hints.clone()));
        hints.keep("spec", spec);
        let mut hints = hints
            .with("status", status)
            .with("update", self.routes.iter().map(|(_, route)| route.clone()).collect::<Vec<_>>())
            .with_some(
                "oneAtATime",
                (writes.len() > 1 && self.states.as_ref().is_some_and(|it| it.updates_slowly)).then_some(true),
            )
            .with_some("state", self.states.as_ref().map(|states| states.hints.clone()))
            .with("errors", resource.errors(&writes))
            .with_some("cloudFormation", resource.schema.map(|it| Map::default().with("type", &it.type_name)));
        let options: Vec<_> = delete
            .iter()
            .flat_map(|call| &call.rest)
            .filter(|slot| !slot.is_text())
            .map(Slot::key)
            .filter(|key| *key != "dryRun")
            .collect();
        self.mark_choices(&mut hints, &options);
        hints
    }

    /// What the record counts of the data that would go with the resource.
    fn data(&self) -> Map {
        let counts = slots(&self.resource.record).into_iter().filter(|slot| slot.ty.kind() == Type::Integer);
        let Resource { schema, published, .. } = self.resource;
        // Elsewhere, items may be the resource's own settings, or its parent's.
        let is_store = schema.is_some_and(|schema| published.holds_data(schema));
        let counts =
            counts.map(|slot| slot.key()).filter(|key| DATA_COUNTS.contains(key) || is_store && *key == "itemCount");
        Map::default().with("data", counts.collect::<Vec<_>>())
    }

    /// Where the record has the one document that the resource is, as a policy that is put on another resource. AWS
    /// may answer the read for that other resource, with or without it.
    fn body(&self) -> Option<&str> {
        let is_plain = |field: &&Field<'_>| {
            field.required && !field.is_key && matches!(field.ty.kind(), Type::String | Type::Integer)
        };
        // A resource with no key of its own is a setting of its parent, and is there only with its required fields.
        let is_body = |field: &&Field<'_>| {
            field.name.eq_ignore_ascii_case(&self.kind)
                || self.resource.own_key().is_none()
                || self.kind.ends_with("Policy") && field.name.starts_with("policy") && field.comparison().is_some()
        };
        let mut plain = self.spec.fields.iter().filter(is_plain).filter(|field| field.read.is_some());
        // Where the model promises a member, a reply that lacks it is no record.
        let is_promised = |field: &&Field<'_>| {
            let held = field.read.as_deref().and_then(|path| self.resource.record.reach(&path.into()).ok());
            self.resource.own_key().is_none() && held.and_then(|it| it.member).is_some_and(|it| it.required)
        };
        let body = plain.find(is_body).filter(|it| self.resource.create.name.starts_with("Put") || is_promised(it))?;
        body.read.as_deref()
    }

    fn mark_choices(&self, hints: &mut Map, delete_options: &[&str]) {
        if let Some(body) = self.body() {
            hints.choice("read", format!("A reply without `{body}` is taken to mean that there is none."));
        }
        if self.tagging.is_none() {
            hints.choice(
                "identity",
                "No way to tag it was found, so only the object's own record proves that it owns the resource.",
            );
        }
        if let Some(name) = self.searches.name {
            hints.choice(
                "find",
                format!("AWS assigns the ID, so the resource is looked for by `{name}`. Two objects cannot share one."),
            );
        }
        if self.searches.by_owner_tag {
            hints.choice(
                "findByOwnerTag",
                "Every resource is read before each create. With many, `find` by a natural key is cheaper.",
            );
        }
        let Resource { schema, published, .. } = self.resource;
        if schema.is_some_and(|schema| published.holds_data(schema)) && self.data().keys().is_empty() {
            hints.choice(
                "delete",
                "It holds data, which may go with it. To make the delete wait, name what counts the data under `data`.",
            );
        }
        if schema.is_none() {
            hints.choice("create", "CloudFormation has no type for it, so its calls and keys go by their names.");
        }
        if !self.drain.is_empty() {
            let advice = "If so, name it under `drain`, drop `whenUsed` from its read, and give the `blockers`.";
            hints.choice("delete", format!("AWS may want this emptied first: {}. {advice}", self.drain.join(", ")));
        }
        if !delete_options.is_empty() {
            hints.choice("delete", format!("Left to AWS's defaults: {}.", delete_options.join(", ")));
        }
        if !self.spec.left_out.is_empty() {
            hints.choice(
                "spec",
                format!("Left out, as deprecated or not about the resource: {}.", self.spec.left_out.join(", ")),
            );
        }
        if !self.routes.is_empty() {
            hints.choice(
                "update",
                "Removing a field from a spec leaves AWS as it is, until the field is given a `default`.",
            );
        }
    }
}

/// The record's members that go into the status. Counters and times of last use would rewrite it at every resync.
fn status<'m>(resource: &Resource<'m>, spec: &Spec<'m>, states: Option<&States>) -> Vec<&'m str> {
    let is_shown = |slot: &Slot<'m>| {
        let (key, lower) = (slot.key(), slot.key().to_lowercase());
        let is_simple =
            matches!(slot.ty.kind(), Type::String | Type::Boolean | Type::Timestamp) || lower.ends_with("endpoint");
        let is_state = states.is_some_and(|states| states.path.split('.').next() == Some(key));
        let is_elsewhere = spec.fields.iter().any(|field| field.name == key || field.read.as_deref() == Some(key))
            || resource.arn.as_deref() == Some(key);
        let is_private = slot.ty.shape().is_some_and(|shape| shape.sensitive)
            || ["secret", "password", "token"].iter().any(|word| lower.ends_with(word));
        let is_restless = lower.starts_with("last") && slot.ty.kind() == Type::Timestamp;
        (is_simple || is_state)
            && !is_elsewhere
            && !is_private
            && !is_restless
            && !slot.member.deprecated
            && !matches!(key, "arn" | "conditions" | "tags")
    };
    slots(&resource.record).iter().filter(|slot| is_shown(slot)).map(Slot::key).collect()
}
