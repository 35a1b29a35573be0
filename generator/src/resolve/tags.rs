//! Tags, in whichever of its forms a service has them.

use tack_api::description::{Call, Path, Purpose, Source, Tags, Target, Type};

use super::Resolver;
use super::calls::{Signature, is_bound};
use super::schema::Schema;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::TagHints;

const FIELD: &str = "tags";

/// For a list of tags, the names of an item's key and value. For a map, none.
fn form_of(ty: &Ty<'_>) -> Option<Option<(String, String)>> {
    let pair = [("key", "value"), ("tagKey", "tagValue")].into_iter().find(|(key, value)| ty.has(key) && ty.has(value));
    match ty.kind() {
        Type::Map => ty.item().filter(|value| value.kind() == Type::String).map(|_| None),
        Type::List if ty.innermost().kind() == Type::Object => {
            pair.map(|(key, value)| Some((key.into(), value.into())))
        }
        _ => None,
    }
}

/// The input member that takes tags.
fn tag_member<'a>(input: &Ty<'a>) -> Option<(String, Ty<'a>)> {
    let members = input.members().into_iter().map(|(name, ty, _)| (name, ty));
    members.into_iter().find(|(name, ty)| name.to_lowercase().contains("tag") && form_of(ty).is_some())
}

impl<'a> Resolver<'a> {
    /// Gives the spec its field, in the form that the tagging call takes.
    pub(super) fn resolve_tag_field(&mut self) {
        let Some(hints) = &self.hints.tags else { return };
        let at = self.at.at("tags").at("add");
        let Some(signature) = self.signature(&hints.add.full().operation, &at.at("operation")) else { return };
        let Some((_, ty)) = tag_member(&signature.input) else {
            return self.diagnostics.error(&at, format!("{} takes no tags", signature.operation.name));
        };
        let text = |description| Schema::scalar(Type::String, description);
        let description = "The resource's tags, beside those that the controller adds.";
        let schema = match form_of(&ty).flatten() {
            Some((key, value)) => Schema::list(
                description,
                Schema::object("", [(&key, text("The tag's key.")), (&value, text("Its value."))]),
            ),
            None => Schema { item: Some(Box::new(text(""))), ..Schema::scalar(Type::Map, description) },
        };
        if self.crd.spec.members.insert(FIELD.into(), schema).is_some() {
            self.diagnostics
                .error(&self.at.at("spec").at(FIELD).key(), "the kind's `tags` hint gives the spec this field already");
        }
    }

    pub(super) fn resolve_tags(&mut self) {
        self.kind.tags = self.hints.tags.as_ref().and_then(|hints| self.tags(hints, &self.at.at("tags")));
    }

    fn tags(&mut self, hints: &TagHints, at: &At) -> Option<Tags> {
        let context = self.about_resource();
        let add = self.call(&hints.add.full(), Purpose::Update, &context, &at.at("add"));
        let (mut remove, removing) = self.call(&hints.remove.full(), Purpose::Update, &context, &at.at("remove"))?;
        let (mut add, adding) = add?;
        let (member, ty) = tag_member(&adding.input)?;
        let pair = form_of(&ty)?;
        self.finish_tag_call(&mut add, &adding, member, &at.at("add"));

        let takes_keys = |name: &str, ty: &Ty<'_>| {
            let item = ty.innermost();
            let is_key = item.kind() == Type::String || pair.as_ref().is_some_and(|(key, _)| item.has(key));
            ty.kind() == Type::List
                && is_key
                && !is_bound(&remove, name)
                && ["tag", "key"].iter().any(|word| name.to_lowercase().contains(word))
        };
        let Some((member, keys, _)) = removing.input.members().into_iter().find(|(name, ty, _)| takes_keys(name, ty))
        else {
            self.diagnostics.error(&at.at("remove"), format!("{} takes no list of tag keys", remove.operation));
            return None;
        };
        self.finish_tag_call(&mut remove, &removing, member, &at.at("remove"));

        let read = Path::new(hints.read.as_deref().unwrap_or(FIELD));
        let held = self.record.find(&read, "the record", &at.at("read"), self.diagnostics)?;
        if form_of(&held.ty).is_none() || held.crosses_list {
            self.diagnostics.error(&at.at("read"), format!("`{read}` does not hold tags"));
        }
        let create = self.created_tags(hints, at).filter(|(_, created)| {
            let same = form_of(created) == Some(pair.clone());
            if !same {
                self.diagnostics.error(
                    at,
                    format!("{} takes tags in another form than {}", self.hints.create.operation, add.operation),
                );
            }
            same
        });
        let remove_pairs = keys.innermost().kind() == Type::Object;
        Some(Tags {
            field: FIELD.into(),
            pair,
            read,
            create: create.map(|(path, _)| path),
            add,
            remove,
            remove_pairs,
            no_slash: hints.no_slash,
        })
    }

    fn finish_tag_call(&self, call: &mut Call, signature: &Signature<'a>, member: String, at: &At) {
        if call.input.is_empty() {
            self.diagnostics.advise(
                at,
                format!("{} is not told which resource it is about", call.operation),
                "name the member under `input`",
            );
        }
        call.input.push((Target { member: Path::new(member), ..Target::default() }, Source::Items(Path::default())));
        self.require(call, signature, &[], at);
    }

    fn created_tags(&self, hints: &TagHints, at: &At) -> Option<(Path, Ty<'a>)> {
        let given = hints.create.as_deref().or(hints.resource_type.as_ref().map(|_| "tagSpecifications.tags"));
        match given {
            Some(path) => {
                let what = format!("{}'s input", self.hints.create.operation);
                self.input.find(&path.into(), &what, &at.at("create"), self.diagnostics).map(|it| (it.written, it.ty))
            }
            None if self.input.has("tagSpecifications.resourceType") => {
                self.diagnostics.advise(&at.key(), "the create call tags by resource type", "give `resourceType`");
                None
            }
            None => tag_member(&self.input).map(|(name, ty)| (Path::new(name), ty)),
        }
    }
}
