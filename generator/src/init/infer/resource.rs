//! Finds a resource's three operations, and the keys by which they name it.

use tack_api::description::Type;

use super::calls::is_lock;
use super::candidates::{Candidate, subject};
use super::meaning::{Handle, Meaning, Noun, Slot, slots};
use crate::cloudformation::{Published, Schema};
use crate::init::skip::Skip;
use crate::model::{Model, Operation};
use crate::resolve::Ty;

/// One part of an identity.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub meaning: Meaning,
    /// Where the create reply has it. Without this, the spec field of the same name gives it.
    pub created: Option<String>,
    /// For a parent that may be left out, what stands for that. It is empty unless AWS's own default is known.
    pub default: Option<String>,
}

pub struct Resource<'m> {
    pub model: &'m Model,
    pub published: &'m Published,
    pub schema: Option<&'m Schema>,
    pub noun: Noun,
    pub create: &'m Operation,
    pub read: &'m Operation,
    pub delete: &'m Operation,
    /// The create's structure that holds the name, and whose members count as the create's own.
    pub wrapper: Option<Slot<'m>>,
    /// Where the read's reply has the record.
    pub items: String,
    pub record: Ty<'m>,
    pub many: bool,
    /// The resource's own key, if it has one, is last.
    pub keys: Vec<Key>,
    /// Where the record has the ARN.
    pub arn: Option<String>,
}

pub fn input<'m>(model: &'m Model, operation: &Operation) -> Vec<Slot<'m>> {
    slots(&Ty::named(model, operation.input.as_deref()))
}

pub fn output<'m>(model: &'m Model, operation: &Operation) -> Ty<'m> {
    Ty::named(model, operation.output.as_deref())
}

pub fn operation<'m>(model: &'m Model, name: &str) -> Option<&'m Operation> {
    model.operations.get(name).filter(|operation| !operation.deprecated)
}

/// The operations whose name is one of `verbs` and the noun's plural.
pub fn of_plural<'m>(model: &'m Model, noun: &Noun, verbs: &[&str]) -> Vec<&'m Operation> {
    let with_verb = |verb: &&str| {
        let verb = (*verb).to_owned();
        let named = model.operations.range(verb.clone()..).map(|(_, operation)| operation);
        let found = named.map_while(|operation| Some((operation.name.strip_prefix(&verb)?, operation)));
        found.filter(|(rest, it)| noun.is_plural(rest) && !it.deprecated).map(|(_, it)| it).collect::<Vec<_>>()
    };
    verbs.iter().flat_map(with_verb).collect()
}

/// The list in a reply that holds the resources.
pub fn listed<'m>(reply: &Ty<'m>) -> Option<Slot<'m>> {
    let is_failure = |slot: &Slot<'_>| {
        ["fail", "error", "unprocessed", "notfound"].iter().any(|word| slot.key().to_lowercase().contains(word))
    };
    let lists = slots(reply).into_iter().filter(|slot| slot.is_list() && !is_failure(slot));
    lists.rev().max_by_key(|slot| slot.ty.innermost().members().len())
}

/// The operations that may read the resource, the likeliest first, each with whether it is a listing.
fn reads<'m>(model: &'m Model, published: &Published, candidate: &Candidate<'m>) -> Vec<(&'m Operation, bool)> {
    let Candidate { noun, schema, .. } = candidate;
    let forms = [
        "Describe{}Summary",
        "Describe{}",
        "Get{}",
        "Get{}Attributes",
        "Describe{}Configuration",
        "Get{}Configuration",
    ];
    let singles = forms.iter().filter_map(|form| operation(model, &form.replace("{}", &noun.0))).map(|it| (it, false));
    let verbs = ["Describe", "Get", "BatchGet", "List"];
    let mut reads: Vec<_> = singles.chain(of_plural(model, noun, &verbs).into_iter().map(|it| (it, true))).collect();
    let handled = schema.map(|schema| published.operations(model, schema, "read")).unwrap_or_default();
    for read in &handled {
        let Some(name) = subject(read, &verbs) else { continue };
        let stem =
            ["Details", "Detail", "Info", "Metadata"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        if candidate.is_about(stem) && reads.iter().all(|(known, _)| known.name != read.name) {
            reads.push((read, stem.ends_with('s') && !noun.0.ends_with('s')));
        }
    }
    reads.sort_by_key(|(read, many)| (*many, handled.iter().all(|it| it.name != read.name)));
    reads
}

/// The one required structure of `create` that is named after the resource and has its name, as `DatabaseInput` has.
fn wrapper<'m>(model: &'m Model, noun: &Noun, create: &Operation) -> Option<Slot<'m>> {
    let outer = input(model, create);
    let is_name = |slot: &Slot<'m>| slot.is_text() && slot.meaning(noun) == Meaning { of: None, handle: Handle::Name };
    let is_wrapper = |slot: &&Slot<'m>| {
        let (inner, stem) = (slots(&slot.ty), slot.key().to_lowercase());
        slot.member.required
            && noun.is_called(stem.trim_end_matches("input"))
            && inner.iter().any(is_name)
            // The engine looks for a token only among the call's own members.
            && inner.iter().all(|it| !it.is_token() && outer.iter().all(|other| other.key() != it.key()))
    };
    outer.iter().find(is_wrapper).filter(|_| !outer.iter().any(is_name)).cloned()
}

impl<'m> Resource<'m> {
    /// The operations that a handler of the resource's CloudFormation type may call.
    pub fn handled(&self, handler: &str) -> Vec<&'m Operation> {
        self.schema.map(|schema| self.published.operations(self.model, schema, handler)).unwrap_or_default()
    }

    /// Whether CloudFormation has the property of this name in one of its lists.
    pub fn is_listed(&self, list: impl Fn(&Schema) -> &[String], name: &str) -> bool {
        self.schema.is_some_and(|schema| schema.lists(list(schema), name))
    }

    /// Two resources that differ only in a member that is no key would be taken for one, and deleted as one.
    fn check_keys(&self) -> Result<(), Skip> {
        let is_assigned = self.keys.iter().any(|key| key.created.is_some());
        let is_missed = |slot: &&Slot<'m>| {
            let is_key = |key: &Key| key.name == slot.key() || key.meaning.of == slot.meaning(&self.noun).of;
            self.is_listed(|it| &it.primary_identifier, slot.key())
                && !is_account(slot.key())
                && !self.keys.iter().any(is_key)
        };
        match self.created().iter().find(is_missed).filter(|_| !is_assigned) {
            Some(slot) => Err(Skip::KeyNotUsed { member: slot.key().into(), read: self.read.name.clone() }),
            None => Ok(()),
        }
    }

    /// An error says why the resource cannot be managed.
    pub fn find(model: &'m Model, published: &'m Published, candidate: &Candidate<'m>) -> Result<Self, Skip> {
        let (Candidate { noun, schema, .. }, (create, delete)) = (candidate, candidate.operations.clone()?);
        let mut reason = None;
        let wrappers = [None].into_iter().chain(wrapper(model, noun, create).map(Some));
        let reads = reads(model, published, candidate);
        for (wrapper, &(read, many)) in wrappers.flat_map(|it| reads.iter().map(move |read| (it.clone(), read))) {
            let (items, record) = (String::new(), output(model, read));
            let mut resource = Self {
                model,
                published,
                schema: *schema,
                noun: noun.clone(),
                create,
                read,
                delete,
                wrapper,
                items,
                record,
                many,
                keys: Vec::new(),
                arn: None,
            };
            match resource.find_record().and_then(|()| resource.find_keys()).and_then(|()| resource.check_keys()) {
                Ok(()) => return Ok(resource),
                Err(problem) => reason = reason.or(Some(problem)),
            }
        }
        Err(reason.unwrap_or(Skip::NoRead))
    }

    pub fn created(&self) -> Vec<Slot<'m>> {
        let unwrapped = |slot: Slot<'m>| match &self.wrapper {
            Some(wrapper) if wrapper.key() == slot.key() => slots(&slot.ty),
            _ => vec![slot],
        };
        input(self.model, self.create).into_iter().flat_map(unwrapped).collect()
    }

    /// Where the create's input has one of the members that it is `created` with.
    pub fn create_path(&self, key: &str) -> String {
        let wrapper = self.wrapper.as_ref().filter(|wrapper| wrapper.ty.has(key));
        wrapper.map_or_else(|| key.to_owned(), |wrapper| format!("{}.{key}", wrapper.key()))
    }

    pub fn unmarked_token(&self) -> Option<&'m str> {
        input(self.model, self.create).iter().find(|slot| slot.is_unmarked_token()).map(Slot::key)
    }

    pub fn own_key(&self) -> Option<&Key> {
        self.keys.last().filter(|key| key.meaning.of.is_none())
    }

    /// The resource's own `handle` among `slots`. `logGroupArn` is preferred to a bare `arn`.
    pub fn own(&self, slots: Vec<Slot<'m>>, handle: Handle) -> Option<Slot<'m>> {
        let wanted = Meaning { of: None, handle };
        let found = slots.into_iter().filter(|slot| slot.is_text() && slot.meaning(&self.noun) == wanted);
        found.rev().max_by_key(|slot| (!slot.key().starts_with("resource"), slot.key().len()))
    }

    /// The record is the part of the reply that is most like what was created.
    fn find_record(&mut self) -> Result<(), Skip> {
        let reply = self.record.clone();
        let created = self.created();
        let likeness = |ty: &Ty<'m>| {
            let counts = |slot: &&Slot<'m>| {
                created.iter().any(|it| it.key() == slot.key() && slot.key() != "tags")
                    || slot.is_text() && slot.meaning(&self.noun).of.is_none()
            };
            slots(ty).iter().filter(counts).count()
        };
        let inner = if self.many {
            let list = listed(&reply).filter(|list| list.ty.innermost().kind() == Type::Object);
            Some(list.ok_or_else(|| Skip::NoDetails { listing: self.read.name.clone() })?)
        } else {
            let parts = slots(&reply).into_iter().filter(|slot| slot.ty.innermost().kind() == Type::Object);
            let is_alone = slots(&reply).len() == 1;
            parts
                .rev()
                .max_by_key(|slot| likeness(&slot.ty.innermost()))
                .filter(|it| is_alone || likeness(&it.ty.innermost()) > likeness(&reply))
        };
        // A page of something else is answered whether or not the resource exists.
        if inner.is_none() && self.read.paging.is_some() && likeness(&reply) == 0 {
            return Err(Skip::NoDetails { listing: self.read.name.clone() });
        }
        self.many = inner.as_ref().is_some_and(Slot::is_list);
        (self.items, self.record) = inner.map_or((".".into(), reply), |slot| (slot.key().into(), slot.ty.innermost()));
        self.arn = self.own(slots(&self.record), Handle::Arn).map(|slot| slot.key().to_owned());
        let attribute = format!("attributes.{}Arn", self.noun.0);
        if self.arn.is_none() && self.read.name.ends_with("Attributes") && self.record.has(&attribute) {
            self.arn = Some(attribute);
        }
        Ok(())
    }

    fn find_keys(&mut self) -> Result<(), Skip> {
        let (read, delete) = (input(self.model, self.read), input(self.model, self.delete));
        let is_own = |slot: &&Slot<'m>| slot.takes_text() && slot.meaning(&self.noun).of.is_none();
        let mut parents = Vec::new();
        for (slot, operation) in read.iter().map(|it| (it, self.read)).chain(delete.iter().map(|it| (it, self.delete)))
        {
            if is_own(&slot)
                || slot.key() == "maxResults"
                || is_lock(slot.key()) && !self.created().iter().any(|it| it.key() == slot.key())
                || parents.iter().any(|key: &Key| key.meaning.of == slot.meaning(&self.noun).of)
            {
                continue;
            }
            let key = self.key_for(slot);
            // An optional scope, such as a rule's event bus, decides which resource is meant.
            let is_scope = slot.is_text()
                && !is_account(slot.key())
                && !is_lock(slot.key())
                && (delete.iter().any(|it| it.key() == slot.key()) && operation.name == self.read.name
                    || slot.says("default") && slot.meaning(&self.noun).handle != Handle::Any
                    || self.is_listed(|it| &it.primary_identifier, slot.key()));
            match key {
                Some(key) if slot.is_needed() => parents.push(key),
                Some(key) if is_scope && key.created.is_none() => {
                    let created = self.created();
                    let mut members = created.iter().chain(&read).chain(&delete);
                    // One of several ways to name the parent must be set, or another could name a different one.
                    let is_rival = |it: &Slot<'m>| it.key() != key.name && it.meaning(&self.noun).of == key.meaning.of;
                    let is_optional = !members.any(|it| it.key() == key.name && it.member.required)
                        && !created.iter().any(|it| it.is_text() && is_rival(it));
                    let default =
                        is_optional.then(|| self.schema.and_then(|it| it.default_text(&key.name)).unwrap_or_default());
                    parents.push(Key { default: default.map(str::to_owned), ..key });
                }
                None if slot.is_needed() && operation.name == self.read.name => {
                    return Err(Skip::KeyNotGiven { member: slot.key().into(), read: operation.name.clone() });
                }
                _ => {}
            }
        }
        let mut own: Vec<_> = read.iter().chain(&delete).filter(is_own).collect();
        let is_primary = |name: &str| self.is_listed(|it| &it.primary_identifier, name);
        // Nearly everything has an ARN, so one as the identifier does not speak against a name.
        own.sort_by_key(|slot| {
            (!slot.is_needed(), !is_primary(slot.key()) || slot.meaning(&self.noun).handle == Handle::Arn)
        });
        let mut choices: Vec<_> = own.iter().filter_map(|slot| self.key_for(slot)).map(Some).collect();
        // A delete that needs both the name and the ID shows that a name alone may not do for the read either.
        let needed = |handle| {
            let has_it = |slot: &&Slot<'m>| is_own(slot) && slot.meaning(&self.noun).handle == handle;
            let slot = delete.iter().filter(|it| it.is_needed()).find(has_it);
            self.key_for(slot.filter(|slot| read.iter().any(|it| it.key() == slot.key()))?)
        };
        if let Some((name, id)) = needed(Handle::Name).zip(needed(Handle::Id)).filter(|(name, id)| name.name != id.name)
        {
            parents.push(Key { meaning: Meaning { of: Some(name.name.clone()), handle: Handle::Natural }, ..name });
            choices = vec![Some(id)];
        }
        if !own.iter().any(|slot| slot.is_needed()) && !self.many {
            choices.push(None);
        }
        // In a list, a key such as a rule's prefix serves as a name.
        // So does one that is all of CloudFormation's identifier, beside which an ID is optional.
        let is_all = |name: &str| self.schema.is_some_and(|it| it.primary_identifier.len() == 1) && is_primary(name);
        let has_spare_id = !own.is_empty() && own.iter().all(|slot| !slot.is_needed());
        let is_natural = |key: &mut Key| {
            (self.many && own.is_empty() || has_spare_id && is_all(&key.name))
                && self.record.has(&key.name)
                && key.created.is_none()
        };
        if let Some(key) = parents.pop_if(is_natural) {
            choices = vec![Some(Key { meaning: Meaning { of: None, handle: Handle::Natural }, default: None, ..key })];
        }
        let mut reason = Skip::NotNamed { create: self.create.name.clone(), read: self.read.name.clone() };
        for key in choices {
            self.keys = parents.iter().cloned().chain(key).collect();
            // Only a parent may be left out, and the last key is never one.
            self.keys.iter_mut().rev().take(1).for_each(|key| key.default = None);
            let delete = self.call(self.delete, true).map(|call| self.with_observed(call));
            match delete.as_ref().and_then(|call| call.rest.iter().find(|slot| slot.is_needed())) {
                _ if self.keys.is_empty() => return Err(Skip::OnePerAccount),
                Some(slot) => {
                    reason = Skip::DeleteNeedsMore { member: slot.key().into(), delete: self.delete.name.clone() }
                }
                None if delete.is_some() && self.main_read().is_some() => return Ok(()),
                None => {}
            }
        }
        Err(reason)
    }

    /// The key that could fill `needed`: from the spec if the user chooses it, else from the create's reply.
    fn key_for(&self, needed: &Slot<'m>) -> Option<Key> {
        let meaning = needed.meaning(&self.noun);
        let reply = output(self.model, self.create);
        let nested = slots(&reply).into_iter().filter(|slot| slot.ty.kind() == Type::Object || slot.is_list());
        let nested = nested.flat_map(|outer| {
            slots(&outer.ty.innermost()).into_iter().map(move |it| (Some(format!("{}.{}", outer.key(), it.key())), it))
        });
        let replied = slots(&reply).into_iter().map(|slot| (Some(slot.key().to_owned()), slot)).chain(nested);
        let sources = self.created().into_iter().map(|slot| (None, slot)).chain(replied);
        // Beside a call that names the resource by its noun, `resourceARN` is the thing that it is attached to.
        let is_attachment = |slot: &Slot<'m>| {
            let is_generic = |it: &Slot<'m>| it.key().starts_with("resource");
            is_generic(slot) && !is_generic(needed) && meaning.of.is_none() && !self.noun.0.contains("Resource")
        };
        let usable = sources.filter(|(_, slot)| !is_attachment(slot)).filter(|(_, slot)| {
            let held = slot.meaning(&self.noun);
            slot.is_text()
                && needed.takes_text()
                && !slot.is_token()
                && held.of == meaning.of
                && needed.accepts(meaning.handle, held.handle)
        });
        let (created, slot) = usable.min_by_key(|(created, slot)| {
            let handle = slot.meaning(&self.noun).handle;
            // An optional ID in the input is one that AWS assigns unless told.
            let is_given = created.is_none()
                && (slot.member.required || handle != Handle::Id && handle != Handle::Arn || meaning.of.is_some());
            let is_doubtful = handle == Handle::Name && !needed.says("name");
            (handle != meaning.handle, is_doubtful, !is_given, created.is_none(), handle != Handle::Id)
        })?;
        let meaning = slot.meaning(&self.noun);
        let name = match &created {
            None => slot.key(),
            Some(_) if meaning == (Meaning { of: None, handle: Handle::Arn }) => "arn",
            Some(_) => self.held(&self.record, slot.key(), &meaning).unwrap_or(slot.key()),
        };
        Some(Key { name: name.to_owned(), meaning, created, default: None })
    }

    /// The member of `item` that has this name or meaning.
    pub fn held(&self, item: &Ty<'m>, name: &str, meaning: &Meaning) -> Option<&'m str> {
        let texts: Vec<_> = slots(item).into_iter().filter(Slot::is_text).collect();
        // `policy` in a Policy is its content, if the create takes that beside `name`.
        let is_content = |slot: &Slot<'m>| self.created().iter().any(|it| it.key() == slot.key());
        let by_meaning = || texts.iter().find(|slot| slot.meaning(&self.noun) == *meaning && !is_content(slot));
        let as_name =
            || texts.iter().find(|slot| slot.key() == "name" && *meaning == Meaning { of: None, handle: Handle::Any });
        texts.iter().find(|slot| slot.key() == name).or_else(by_meaning).or_else(as_name).map(Slot::key)
    }
}

/// Members that address another account's resources. The controller selects an account by its role instead.
pub fn is_account(key: &str) -> bool {
    matches!(key, "registryID" | "catalogID" | "accountID" | "domainOwner" | "meshOwner" | "expectedBucketOwner")
}
