//! One service in one account and region: calls and pages.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::description::{Match, Operation, Path};

use crate::interface::{Aws, AwsError, ErrorClass};
use crate::observe::batch::Batches;
use crate::values::text::{items, plain};

/// A server that never stops handing out tokens must not keep a reconcile forever.
const MOST_PAGES: usize = 10_000;

/// Where resources live.
#[derive(Clone, Debug, Default, PartialEq)]
#[deny(missing_docs)]
pub struct Scope {
    /// The account's twelve digits.
    pub account: String,
    /// As in `us-west-2`.
    pub region: String,
    /// As in `aws` or `aws-cn`.
    pub partition: String,
}

/// The way to one service in one scope.
pub struct Session {
    aws: Arc<dyn Aws>,
    scope: Scope,
    batches: Batches,
    /// Apart, since a batch waits for the one before it, and a drift check's are large.
    urgent_batches: Batches,
    /// For each kind, a number of pages that its bulk listings are known to exceed.
    pub(crate) listing_pages: Mutex<HashMap<String, usize>>,
    /// For each kind whose bulk listing was refused, how many drift checks have wanted it since.
    pub(crate) refused_listings: Mutex<HashMap<String, usize>>,
}

/// A reading call, for all its pages.
#[derive(Clone)]
pub(crate) struct Query {
    pub name: String,
    pub operation: Operation,
    pub input: Value,
    pub items: Path,
}

impl Session {
    pub fn new(aws: Arc<dyn Aws>, scope: Scope) -> Self {
        Self {
            aws,
            scope,
            batches: Batches::default(),
            urgent_batches: Batches::default(),
            listing_pages: Mutex::default(),
            refused_listings: Mutex::default(),
        }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// One call. A failure that is listed inside a successful reply is an error.
    pub(crate) async fn call(&self, name: &str, operation: &Operation, input: &Value) -> Result<Value, AwsError> {
        let reply = self.aws.call(name, input).await?;
        let failures = operation.failures.iter().flat_map(|path| path.all(&reply));
        let failure = failures.map(|found| listed_failure(found.value)).next();
        failure.map_or(Ok(reply), Err)
    }

    pub(crate) fn pages(&self, query: Query) -> Pages {
        Pages { aws: self.aws.clone(), query, more: true, tokens: BTreeSet::new() }
    }

    /// The items of `query` for which `key` holds `value`, from a call that others may share.
    pub(crate) async fn batched(
        &self,
        query: Query,
        filters: &Path,
        key: &Match,
        value: &str,
    ) -> Result<Vec<Value>, AwsError> {
        let batches = if self.aws.is_urgent() { &self.urgent_batches } else { &self.batches };
        match batches.read(self.pages(query.clone()), filters, key, value).await {
            // Somebody else's value may be what AWS refused.
            Err(error) if error.class == ErrorClass::Rejected && error.code.starts_with("Invalid") => {
                self.pages(filtered(query, filters, key, [value])).all().await
            }
            result => result,
        }
    }
}

/// Whatever else an entry has beside its code and message says which item failed.
fn listed_failure(entry: &Value) -> AwsError {
    let (mut code, mut message, mut about) = ("Unsuccessful", "Unsuccessful", String::new());
    for (name, text) in entry.as_object().into_iter().flatten().filter_map(|(name, it)| Some((name, it.as_str()?))) {
        match name.as_str() {
            "code" | "errorCode" => code = text,
            "message" | "errorMessage" => message = text,
            _ => about.extend([name, " ", text, ": "]),
        }
    }
    AwsError { code: code.into(), message: about + message, class: ErrorClass::Rejected }
}

/// The texts that `test` looks at in an item.
pub(crate) fn tested_texts(test: &Match, item: &Value) -> Vec<String> {
    match &test.tag {
        Some(tag) => {
            crate::desired::tags::read(test.path.get(item).unwrap_or(&Value::Null)).remove(tag).into_iter().collect()
        }
        None => test.path.all(item).iter().map(|found| plain(found.value).into_owned()).collect(),
    }
}

/// Adds the filter of `test`. Wildcards in the values are escaped, since they come from users.
pub(crate) fn filtered<'v>(
    mut query: Query,
    member: &Path,
    test: &Match,
    values: impl IntoIterator<Item = &'v str>,
) -> Query {
    let escape = |value: &str| value.replace('\\', "\\\\").replace('*', "\\*").replace('?', "\\?");
    let mut filters = member.get(&query.input).map(items).unwrap_or_default().to_vec();
    filters.push(json!({"name": test.filter, "values": values.into_iter().map(escape).collect::<Vec<_>>()}));
    member.set(&mut query.input, filters.into());
    query
}

/// The pages of a query, one at a time.
pub(crate) struct Pages {
    aws: Arc<dyn Aws>,
    pub query: Query,
    more: bool,
    tokens: BTreeSet<String>,
}

impl Pages {
    /// The next page's items. A page may be empty without being the last.
    pub async fn next(&mut self) -> Result<Option<Vec<Value>>, AwsError> {
        if !std::mem::take(&mut self.more) {
            return Ok(None);
        }
        let reply = self.aws.call(&self.query.name, &self.query.input).await?;
        if let Some(paging) = &self.query.operation.paging
            && let Some(token) = paging.output.texts(&reply).find(|token| !token.is_empty())
            && let further = Vec::from_iter(paging.further.iter().map(|(_, output)| output.texts(&reply).next()))
            && self.tokens.insert(format!("{token}{further:?}"))
        {
            if self.tokens.len() > MOST_PAGES {
                let message = format!("{} gave more than {MOST_PAGES} pages", self.query.name);
                return Err(AwsError { code: "TooManyPages".into(), message, class: ErrorClass::Rejected });
            }
            paging.input.set(&mut self.query.input, token.into());
            for ((input, _), part) in paging.further.iter().zip(further) {
                input.take(&mut self.query.input);
                part.into_iter().for_each(|part| input.set(&mut self.query.input, part.into()));
            }
            self.more = true;
        }
        let mut found = Vec::new();
        take_all(reply, self.query.items.segments(), &mut found);
        Ok(Some(found))
    }

    pub async fn all(mut self) -> Result<Vec<Value>, AwsError> {
        let mut found = Vec::new();
        while let Some(page) = self.next().await? {
            found.extend(page);
        }
        Ok(found)
    }
}

fn take_all<'s>(value: Value, mut path: impl Iterator<Item = &'s str> + Clone, found: &mut Vec<Value>) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.into_iter().for_each(|item| take_all(item, path.clone(), found)),
        mut value => match path.next() {
            None => found.push(value),
            Some(segment) => take_all(value.get_mut(segment).map(Value::take).unwrap_or_default(), path, found),
        },
    }
}
