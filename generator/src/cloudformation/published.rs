//! What CloudFormation's schemas and IAM's list of actions say of one service, for `init` to go by.

use std::collections::BTreeSet;

use super::schemas::{Catalog, Schema};
use crate::model::{Model, Operation};
use crate::wheel::WheelError;

/// Services whose types are under a name that is like none of their model's, by their signing names.
const NAMESPACES: [(&str, &str); 5] = [
    ("acm", "certificatemanager"),
    ("aoss", "opensearchserverless"),
    ("kafka", "msk"),
    ("mq", "amazonmq"),
    ("states", "stepfunctions"),
];

/// Shorter names turn up in others by chance.
const SHORTEST_PART: usize = 3;

#[derive(Default)]
pub struct Published {
    /// The service's resource types.
    pub schemas: Vec<Schema>,
    /// The names of the types that hold data.
    stateful: BTreeSet<String>,
    /// The prefixes that the service's IAM actions have, the likeliest first.
    prefixes: Vec<String>,
    /// Those actions, in lower case.
    actions: BTreeSet<String>,
}

fn folded(name: &str) -> String {
    name.replace([' ', '-'], "").to_lowercase()
}

impl Published {
    pub fn about(model: &Model) -> Result<Self, WheelError> {
        let alias = NAMESPACES.iter().find(|(signing_name, _)| *signing_name == model.signing_name).map(|it| it.1);
        let names: Vec<_> = [&*model.service_id, &model.signing_name].into_iter().chain(alias).map(folded).collect();
        let namespace = |type_name: &str| folded(type_name.split("::").nth(1).unwrap_or_default());
        let is_part = |part: &str, whole: &str| part.len() >= SHORTEST_PART && whole.contains(part);
        let mut catalog = Catalog::open()?;
        let mut schemas = catalog.schemas(|type_name| {
            let space = namespace(type_name);
            names.iter().any(|name| *name == space || is_part(name, &space) || is_part(&space, name))
        })?;

        // Services share signing names, so the model's own name counts for more.
        let own = names.iter().find(|name| schemas.iter().any(|it| namespace(&it.type_name) == **name));
        let (signing_name, id) = (&model.signing_name, model.service_id.to_lowercase());
        let mut prefixes = vec![signing_name.clone(), id.replace(' ', "-"), id.replace(' ', "")];
        prefixes.dedup();
        let mut published = Self { stateful: catalog.stateful()?, prefixes, ..Self::default() };
        schemas.retain(|schema| {
            let space = namespace(&schema.type_name);
            let creates = |it: &&Operation| ["Create", "Put", "Register"].iter().any(|verb| it.name.starts_with(verb));
            let is_made_here = model.operations.contains_key(&format!("Create{}", schema.resource_name()))
                && own.is_some()
                || published.operations(model, schema, "create").iter().any(creates);
            own.is_none_or(|own| *own == space)
                && (is_made_here || space == folded(&model.service_id) || Some(&*space) == alias)
        });
        // The list of actions is older than the models, so an action that a handler needs counts as known too.
        let needed = schemas.iter().flat_map(|it| it.handlers.values()).flat_map(|handler| &handler.permissions);
        let actions = catalog.actions()?.iter().cloned().chain(needed.map(|action| action.to_lowercase()));
        published.actions = actions.filter(|action| published.own_name(action).is_some()).collect();
        Ok(Self { schemas, ..published })
    }

    fn own_name<'a>(&self, action: &'a str) -> Option<&'a str> {
        action.split_once(':').filter(|(prefix, _)| self.prefixes.iter().any(|it| it == prefix)).map(|it| it.1)
    }

    /// The model's operations that one of a type's handlers may call.
    pub fn operations<'m>(&self, model: &'m Model, schema: &Schema, handler: &str) -> Vec<&'m Operation> {
        let actions = schema.handlers.get(handler).into_iter().flat_map(|handler| &handler.permissions);
        let operations = actions.filter_map(|action| model.operations.get(self.own_name(action)?));
        operations.filter(|operation| !operation.deprecated).collect()
    }

    pub fn holds_data(&self, schema: &Schema) -> bool {
        self.stateful.contains(&schema.type_name)
    }

    /// Whether `operation` has an action. Of a service that IAM's list lacks, nothing can be told.
    pub fn allows(&self, operation: &Operation) -> bool {
        self.actions.is_empty() || self.action(operation).is_some()
    }

    /// For an operation with no action of its name: of those that `handler` needs and that no operation is named
    /// after, the one that is most like it.
    pub fn likest_action(&self, model: &Model, schema: &Schema, handler: &str, operation: &str) -> Option<String> {
        let needed = &schema.handlers.get(handler)?.permissions;
        let spare = needed.iter().filter_map(|action| Some((action, self.own_name(action)?)));
        let spare = spare.filter(|(_, name)| !model.operations.contains_key(*name) && !name.contains('*'));
        // A handler that writes reads too.
        let spare =
            spare.filter(|(action, _)| matches!(handler, "read" | "list") || !schema.handler_takes("read", action));
        // An action that only lengthens another's name is for a special case of it.
        let all: Vec<_> = spare.collect();
        let spare = all.iter().filter(|(_, name)| !all.iter().any(|(_, it)| it != name && name.starts_with(it)));
        let likeness = |name: &str| strsim::sorensen_dice(name, operation);
        spare.max_by(|left, right| likeness(left.1).total_cmp(&likeness(right.1))).map(|(action, _)| (*action).clone())
    }

    /// The IAM action that allows `operation`, if one is known.
    pub fn action(&self, operation: &Operation) -> Option<String> {
        let known = |name: &str| {
            let mut actions = self.prefixes.iter().map(|prefix| format!("{prefix}:{name}"));
            actions.find(|action| self.actions.contains(&action.to_lowercase()))
        };
        // A second version of an operation keeps the action of the first. Some services go by the HTTP method.
        let first_version = operation.name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('V');
        known(&operation.name).or_else(|| known(first_version)).or_else(|| known(&operation.http_method))
    }
}
