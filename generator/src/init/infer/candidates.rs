//! The resources of a service, and the operations that create and delete each.
//!
//! A CloudFormation type lists the actions of its handlers, and those of the type's own subject are the resource's.
//! Operations that no type accounts for are paired by their names.

use super::meaning::Noun;
use super::resource::{of_plural, operation};
use crate::cloudformation::{Published, Schema};
use crate::init::skip::Skip;
use crate::model::{Model, Operation};

/// The verbs by which a name alone shows a create.
const CREATES: [&str; 3] = ["Create", "Put", "Register"];
/// These make a resource only where a type says so.
const HANDLERS_CREATES: [&str; 8] = ["Create", "Put", "Register", "Allocate", "Request", "Add", "Start", "Publish"];
const HANDLERS_DELETES: [&str; 5] = ["Delete", "Deregister", "Release", "Remove", "Terminate"];

#[derive(Clone)]
pub struct Candidate<'m> {
    pub noun: Noun,
    pub schema: Option<&'m Schema>,
    /// The create and the delete.
    pub operations: Result<(&'m Operation, &'m Operation), Skip>,
}

/// What `operation` is about, if its name starts with one of `verbs`.
pub fn subject<'m>(operation: &'m Operation, verbs: &[&str]) -> Option<&'m str> {
    let subject = verbs.iter().find_map(|verb| operation.name.strip_prefix(verb));
    subject.filter(|it| it.starts_with(|letter: char| letter.is_ascii_uppercase()) && !operation.deprecated)
}

impl Candidate<'_> {
    /// Whether `subject` is the resource, by the model's name for it or by the type's.
    pub fn is_about(&self, subject: &str) -> bool {
        let names = [self.noun.0.as_str()].into_iter().chain(self.schema.map(Schema::resource_name));
        names.map(|name| Noun(name.into())).any(|it| it.0.eq_ignore_ascii_case(subject) || it.is_plural(subject))
    }
}

/// Everything that the model creates or deletes, or that CloudFormation has a type for.
pub fn candidates<'m>(model: &'m Model, published: &'m Published) -> Vec<Candidate<'m>> {
    let mut found: Vec<_> = creatable(model).into_iter().map(|(noun, create)| by_name(model, noun, create)).collect();
    // A type of the same name has the first claim.
    let is_named = |schema: &Schema, it: &Candidate<'_>| it.noun.0.eq_ignore_ascii_case(schema.resource_name());
    found.iter_mut().for_each(|it| it.schema = published.schemas.iter().find(|schema| is_named(schema, it)));
    for schema in &published.schemas {
        if found.iter().any(|it| is_named(schema, it) && it.operations.is_ok()) {
            continue;
        }
        let candidate = by_schema(model, published, schema);
        match found.iter_mut().find(|it| it.noun.0.eq_ignore_ascii_case(&candidate.noun.0)) {
            None => found.push(candidate),
            Some(same) if candidate.operations.is_ok() && same.operations.is_err() => *same = candidate,
            Some(same) if is_named(schema, same) => same.schema = Some(schema),
            Some(same) if same.schema.is_none() => same.schema = Some(schema),
            Some(same) => {
                let operations = Err(Skip::SameCalls(same.noun.0.clone()));
                found.push(Candidate { noun: Noun(schema.resource_name().into()), operations, ..candidate });
            }
        }
    }
    for delete in model.operations.values().filter(|it| !it.name.contains("Tag")) {
        let Some(name) = subject(delete, &["Delete"]) else { continue };
        let covers = |it: &Candidate<'_>| {
            it.is_about(name) || it.operations.as_ref().is_ok_and(|(_, own)| own.name == delete.name)
        };
        if !found.iter().any(covers) {
            let operations = Err(Skip::NoCreate { delete: delete.name.clone() });
            found.push(Candidate { noun: Noun(name.into()), schema: None, operations });
        }
    }
    found
}

fn by_name<'m>(model: &'m Model, noun: Noun, create: &'m Operation) -> Candidate<'m> {
    let operations = deleting(model, &noun).map(|delete| (create, delete)).ok_or(Skip::NoDelete);
    Candidate { noun, schema: None, operations }
}

fn by_schema<'m>(model: &'m Model, published: &Published, schema: &'m Schema) -> Candidate<'m> {
    let name = schema.resource_name().to_lowercase();
    // A handler also makes and removes what lies around its resource, so the subject must be like the type's name.
    let is_like = |subject: &&str| {
        let subject = subject.to_lowercase();
        subject.ends_with(&name) || name.ends_with(&subject)
    };
    let creates = published.operations(model, schema, "create");
    let creates = creates.into_iter().filter_map(|it| Some((subject(it, &HANDLERS_CREATES).filter(is_like)?, it)));
    let unclear = Err(Skip::NoCalls(schema.type_name.clone()));
    let mut candidate =
        Candidate { noun: Noun(schema.resource_name().into()), schema: Some(schema), operations: unclear };
    let deletes = published.operations(model, schema, "delete");
    let pairs = creates.filter_map(|(noun, create)| {
        let trial = Candidate { noun: Noun(noun.into()), ..candidate.clone() };
        let is_its = |it: &&&Operation| subject(it, &HANDLERS_DELETES).is_some_and(|it| trial.is_about(it));
        Some((noun, create, *deletes.iter().find(is_its)?))
    });
    if let Some((noun, create, delete)) = pairs.min_by_key(|(noun, ..)| noun.len().abs_diff(name.len())) {
        (candidate.noun, candidate.operations) = (Noun(noun.into()), Ok((create, delete)));
    }
    candidate
}

/// What the names of the operations show that the model can create, with the operation that does.
pub fn creatable(model: &Model) -> Vec<(Noun, &Operation)> {
    let found = model.operations.values().filter_map(|create| {
        let noun = subject(create, &CREATES)?;
        let first = CREATES.iter().find_map(|verb| operation(model, &format!("{verb}{noun}")))?;
        let noun = Noun(noun.to_owned());
        // Most Put and Register operations are settings or events, which nothing deletes.
        let counts = create.name.starts_with("Create") || deleting(model, &noun).is_some();
        (first.name == create.name && counts).then_some((noun, create))
    });
    found.collect()
}

fn deleting<'m>(model: &'m Model, noun: &Noun) -> Option<&'m Operation> {
    let names = ["Delete{}", "Deregister{}", "Schedule{}Deletion", "Terminate{}"];
    let by_name = names.iter().find_map(|form| operation(model, &form.replace("{}", &noun.0)));
    by_name.or_else(|| of_plural(model, noun, &["Delete"]).into_iter().next())
}
