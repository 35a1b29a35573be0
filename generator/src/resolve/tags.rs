//! Tags, in whichever of its forms a service has them.

use tack_api::description::{Call, Kind, Path, Source, Tags, Target, Type};

use super::Draft;
use super::calls::{Signature, is_bound};
use super::schema::Schema;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{CallHints, TagHints};

const FIELD: &str = "tags";
/// How many tags a resource can have, in nearly every service.
const MOST_TAGS: usize = 50;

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

/// The input member that takes tags, or the member of that which does.
fn tag_member<'a>(input: &Ty<'a>) -> Option<(Path, Ty<'a>)> {
    let named = input.members().into_iter().filter(|(name, ..)| name.to_lowercase().contains("tag"));
    let (flat, holders): (Vec<_>, Vec<_>) =
        named.map(|it| (Path::new(it.0), it.1)).partition(|it| form_of(&it.1).is_some());
    let nested = holders.iter().filter(|(_, ty)| ty.kind() == Type::Object).flat_map(|(path, ty)| {
        ty.members().into_iter().filter(|it| form_of(&it.1).is_some()).map(|(name, ty, _)| (path.join(&name), ty))
    });
    flat.into_iter().chain(nested).next()
}

impl<'a> Draft<'a> {
    /// The spec's field for tags, and its type. It is nested where the tagging call's member is.
    pub(super) fn tag_field(&self) -> Option<(Path, Ty<'a>)> {
        let operation = self.model.operations.get(&self.hints.tags.as_ref()?.add.full().operation)?;
        let (member, ty) = tag_member(&Ty::named(self.model, operation.input.as_deref()))?;
        Some((if member.parent().is_empty() { FIELD.into() } else { member }, ty))
    }

    /// Gives `spec` its field, in the form that the tagging call takes.
    pub(super) fn declare_tags(&self, spec: &mut Schema) {
        let Some(hints) = &self.hints.tags else { return };
        let at = self.at.at("tags").at("add");
        let Some(signature) = self.signature(&hints.add.full().operation, &at.at("operation")) else { return };
        let Some((field, ty)) = self.tag_field() else {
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
        let (name, schema) = match field.as_str().split_once('.') {
            Some((holder, name)) => (holder, Schema::object("The resource's tags.", [(name, schema)])),
            None => (FIELD, schema),
        };
        if spec.members.insert(name.into(), schema).is_some() {
            self.diagnostics
                .error(&self.at.at("spec").at(name).key(), "the kind's `tags` hint gives the spec this field already");
        }
    }

    pub(super) fn with_tags(self) -> Self {
        let tags = self.hints.tags.as_ref().and_then(|hints| self.tags(hints, &self.at.at("tags")));
        Self { kind: Kind { tags, ..self.kind }, ..self }
    }

    fn tags(&self, hints: &TagHints, at: &At) -> Option<Tags> {
        let (mut add, adding) = self.call(&hints.add.full(), &self.about_resource(), &at.at("add"))?;
        let (member, ty) = tag_member(&adding.input)?;
        let pair = form_of(&ty)?;
        self.finish_tag_call(&mut add, &adding, member, &at.at("add"));
        let (remove, remove_pairs) = match &hints.remove {
            Some(remove) => self.untag_call(&remove.full(), &pair, &at.at("remove")).map(|it| (Some(it.0), it.1))?,
            None if add.operation.starts_with("Put") => (None, false),
            None => {
                let help = "give `remove`; only a call that replaces all tags, named `Put...`, can do without";
                self.diagnostics.advise(&at.key(), "nothing says how a tag is removed", help);
                return None;
            }
        };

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
        if hints.may_be_dropped && create.is_none() {
            let message = "`mayBeDropped` has no effect, because the create call takes no tags";
            self.diagnostics.error(&at.at("mayBeDropped").key(), message);
        }
        Some(Tags {
            field: self.tag_field()?.0,
            pair,
            read,
            create: create.map(|(path, _)| path),
            add,
            limit: ty.shape().and_then(|shape| usize::try_from(shape.max?).ok()).filter(|most| *most < MOST_TAGS),
            remove,
            remove_pairs,
            no_slash: hints.no_slash,
            may_be_dropped: hints.may_be_dropped,
        })
    }

    /// The call, and whether it takes tags without values in place of keys.
    fn untag_call(&self, hints: &CallHints, pair: &Option<(String, String)>, at: &At) -> Option<(Call, bool)> {
        let (mut call, signature) = self.call(hints, &self.about_resource(), at)?;
        let takes_keys = |name: &str, ty: &Ty<'_>| {
            let item = ty.innermost();
            let is_key = item.kind() == Type::String || pair.as_ref().is_some_and(|(key, _)| item.has(key));
            ty.kind() == Type::List
                && is_key
                && !is_bound(&call, name)
                && ["tag", "key"].iter().any(|word| name.to_lowercase().contains(word))
        };
        // A call that both adds and removes takes whole tags for the one, and keys for the other.
        let takers = signature.input.members().into_iter().filter(|(name, ty, _)| takes_keys(name, ty));
        let Some((member, keys, _)) = takers.min_by_key(|(_, ty, _)| ty.innermost().kind() == Type::Object) else {
            self.diagnostics.error(at, format!("{} takes no list of tag keys", call.operation));
            return None;
        };
        self.finish_tag_call(&mut call, &signature, Path::new(member), at);
        Some((call, keys.innermost().kind() == Type::Object))
    }

    fn finish_tag_call(&self, call: &mut Call, signature: &Signature<'a>, member: Path, at: &At) {
        if call.input.is_empty() {
            self.diagnostics.advise(
                at,
                format!("{} is not told which resource it is about", call.operation),
                "name the member under `input`",
            );
        }
        call.input.push((Target { member, ..Target::default() }, Source::Items(Path::default())));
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
            None => tag_member(&self.input),
        }
    }
}
