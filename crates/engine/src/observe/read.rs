//! Reads a resource's record from AWS, and looks for resources whose identity is unknown.

use futures::future::{join, try_join_all};
use serde_json::Value;
use tack_api::description::{Key, Match, Path, Read, Search, Source};

use crate::hooks::Hook;
use crate::interface::{AwsError, ErrorClass};
use crate::observe::observation::{Observation, Phase, TAGS_ARE_HIDDEN};
use crate::observe::session::{Query, Scope, Session, filtered, tested_texts};
use crate::report::redacted;
use crate::values::bind::{Bindings, is_one_of};
use crate::values::text::{items, plain};
use crate::{Identity, Reconciler};

/// How many listed resources are read at once.
pub(super) const CONCURRENT_READS: usize = 32;

/// A failed call, with the operation that it was.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{error} (from {operation})")]
#[deny(missing_docs)]
pub struct CallFailure {
    /// As AWS names it.
    pub operation: String,
    /// What AWS answered, or why it did not.
    pub error: AwsError,
}

impl CallFailure {
    /// A reply that is not as the model says.
    pub fn unexpected(operation: &str, cause: impl std::fmt::Display) -> Self {
        Self::ours(operation, "UnexpectedReply", cause.to_string())
    }

    /// A failure that is ours rather than AWS's.
    pub(crate) fn ours(operation: &str, code: &str, message: String) -> Self {
        Self { operation: operation.into(), error: AwsError { code: code.into(), message, class: ErrorClass::NotSent } }
    }
}

/// A client that can only read.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(crate) reconciler: Reconciler<'a>,
    pub(crate) session: &'a Session,
}

impl<'a> Reader<'a> {
    pub fn scope(&self) -> &'a Scope {
        self.session.scope()
    }

    /// Everything at `items` in the pages of a reading operation that the hints declare.
    pub async fn list(&self, operation: &str, input: Value, items: &str) -> Result<Vec<Value>, CallFailure> {
        let pages = self.session.pages(self.query(operation, input, items.into())?);
        pages.all().await.map_err(|error| CallFailure { operation: operation.into(), error })
    }

    pub(crate) fn query(&self, name: &str, input: Value, items: Path) -> Result<Query, CallFailure> {
        match self.reconciler.service.operations.get(name).filter(|operation| operation.purpose.is_read()) {
            Some(operation) => Ok(Query { name: name.into(), operation: operation.clone(), input, items }),
            None => Err(CallFailure::ours(name, "UndeclaredOperation", "the hints declare no such read".into())),
        }
    }

    /// The items of `read` that count.
    pub(crate) async fn items(&self, read: &Read, bindings: Bindings<'_>) -> Result<Vec<Value>, CallFailure> {
        let Some(each) = &read.each else { return self.items_once(read, bindings).await };
        let values = bindings.value(each);
        let calls = items(&values).iter().map(|item| self.items_once(read, Bindings { item, ..bindings }));
        Ok(try_join_all(calls).await?.concat())
    }

    async fn items_once(&self, read: &Read, bindings: Bindings<'_>) -> Result<Vec<Value>, CallFailure> {
        let texts = |source| items(&bindings.value(source)).iter().map(|value| plain(value).into_owned()).collect();
        let wanted: Vec<(_, Vec<String>)> = read.matches.iter().map(|test| (test, texts(&test.is))).collect();
        let mut query = self.query(&read.call.operation, bindings.input(&read.call), read.items.clone())?;
        let size = query.operation.paging.as_ref().and_then(|paging| paging.size.as_ref());
        if !read.many || size.is_some_and(|(member, _)| member.get(&query.input).is_some()) {
            query.operation.paging = None;
        }
        // With nothing to match, the call would be about everything.
        let is_optional = |test: &Match| matches!(&test.is, Source::Id(key) if bindings.identity.contains_key(key));
        let (wanted, absent): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|(_, values)| !values.is_empty());
        if !absent.iter().all(|(test, _)| is_optional(test)) {
            return Ok(Vec::new());
        }
        let batch_key = read.batch_key();
        let mut batch = None;
        for (test, values) in wanted.iter().filter(|(test, _)| test.filter.is_some()) {
            let Some(member) = &read.filter_member else { continue };
            match &values[..] {
                [value] if batch_key == Some(*test) => batch = Some((member, *test, value)),
                _ => query = filtered(query, member, test, values.iter().map(String::as_str)),
            }
        }
        let reply = match batch {
            Some((member, test, value)) => self.session.batched(query, member, test, value).await,
            None => self.session.pages(query).all().await,
        };
        let mut found = match reply {
            Ok(found) => found,
            Err(error) if is_one_of(&error, &read.empty_on) => Vec::new(),
            Err(error) => return Err(CallFailure { operation: read.call.operation.clone(), error }),
        };
        // AWS stars out the password in a URL.
        found.retain(|item| {
            wanted.iter().all(|(test, values)| {
                tested_texts(test, item).iter().any(|text| values.iter().any(|it| it == text || redacted(it) == *text))
            }) && absent.iter().all(|(test, _)| tested_texts(test, item).iter().all(|text| text.is_empty()))
                && !bindings.fit_any(&read.except, item)
        });
        Ok(found)
    }

    /// The resource as it is now, or nothing if AWS does not list it.
    pub(crate) async fn observe(&self, identity: &Identity) -> Result<Option<Observation>, CallFailure> {
        // Without a name, some reads describe the caller, or everything.
        let is_lacking = |key: &&Key| identity.get(&key.name).is_none_or(|it| it.is_empty() && key.default.is_none());
        if let Some(key) = self.reconciler.kind.identity.iter().find(is_lacking) {
            let operation = &self.reconciler.kind.read.call.operation;
            return Err(CallFailure::ours(
                operation,
                "IncompleteIdentity",
                format!("the identity has no {}", key.name),
            ));
        }
        // A shared call costs next to nothing if the resource turns out to be missing, and waiting for a second batch
        // would double the time for which a reconcile holds its slot.
        let kind = self.reconciler.kind;
        let (early, late) =
            self.extras().partition(|read| read.batch_key().is_some() && used_by(read).next().is_none());
        let (bindings, mut beside) = (Bindings::new(self.scope(), identity), Value::Null);
        let (main, extended) = join(self.items(&kind.read, bindings), self.extend(identity, &mut beside, early)).await;
        let Some(mut record) = main?.into_iter().next() else { return Ok(None) };
        if !Phase::of(kind, self.scope(), &record).is_over() {
            extended?;
            for (name, result) in beside.as_object_mut().into_iter().flatten() {
                Path::new(name).set(&mut record, result.take());
            }
        }
        self.complete(identity, record, late).await
    }

    /// The reads beyond the main one that every observation needs.
    pub(crate) fn extras(&self) -> impl Iterator<Item = &Read> {
        self.reconciler.kind.reads.iter().filter(|read| !read.on_demand)
    }

    /// Adds the reads that are `left` to what the main read gave.
    async fn complete(
        &self,
        identity: &Identity,
        mut record: Value,
        left: Vec<&Read>,
    ) -> Result<Option<Observation>, CallFailure> {
        if !Phase::of(self.reconciler.kind, self.scope(), &record).is_over() {
            self.extend(identity, &mut record, left).await?;
        }
        self.interpret(identity, record).await
    }

    /// Adds the reads that are made only when used, for the fields that `is_used`.
    pub(crate) async fn widen(
        &self,
        mut observed: Observation,
        is_used: impl Fn(&Path) -> bool,
    ) -> Result<Observation, CallFailure> {
        let kind = self.reconciler.kind;
        let used = kind.fields.iter().filter(|field| is_used(&field.path)).filter_map(|field| field.read.as_ref());
        // An observing hook may derive a field from what the field's route needs.
        let routes = kind.routes.iter().filter(|route| route.fields.iter().any(&is_used));
        let needed = routes.flat_map(|route| route.needs.iter().map(String::as_str));
        let sources: Vec<_> = used.filter_map(|reading| reading.path.segments().next()).chain(needed).collect();
        let is_due = |read: &&Read| {
            read.when_used && sources.contains(&&*read.name) && observed.record.get(&read.name).is_none()
        };
        let reads: Vec<_> = kind.reads.iter().filter(is_due).collect();
        if reads.is_empty() || observed.phase.is_over() {
            return Ok(observed);
        }
        self.extend(&observed.identity, &mut observed.record, reads).await?;
        let missing = || CallFailure::ours(&kind.read.call.operation, "NotFound", "the resource has just gone".into());
        self.interpret(&observed.identity, observed.record).await?.ok_or_else(missing)
    }

    /// Makes an observation of a record that has all its reads, unless a hook finds that the resource is missing.
    pub(crate) async fn interpret(
        &self,
        identity: &Identity,
        mut record: Value,
    ) -> Result<Option<Observation>, CallFailure> {
        let kind = self.reconciler.kind;
        for (key, value) in kind.identity.iter().filter_map(|key| Some((key, identity.get(&key.name)?))) {
            if key.read.all(&record).is_empty() {
                key.read.set(&mut record, value.as_str().into());
            }
        }
        if let Some(Hook::Observe(hook)) = self.reconciler.hook(&kind.hooks.observe) {
            let Some(Value::Object(provided)) = hook(*self, identity, &record).await? else { return Ok(None) };
            provided.into_iter().for_each(|(name, value)| Path::new(name).set(&mut record, value));
        }
        let observed = Observation::new(self.reconciler, self.scope(), identity.clone(), record);
        observed.map(Some).map_err(|cause| CallFailure::unexpected(&kind.read.call.operation, cause))
    }

    /// Makes `reads`, as many at once as do not use each other's results.
    pub(crate) async fn extend(
        &self,
        identity: &Identity,
        record: &mut Value,
        mut reads: Vec<&Read>,
    ) -> Result<(), CallFailure> {
        while !reads.is_empty() {
            let waits = |read: &&Read| {
                reads.iter().any(|other| other.name != read.name && used_by(read).any(|name| name == other.name))
            };
            let (later, now): (Vec<&Read>, Vec<&Read>) = reads.iter().partition(|read| waits(read));
            let (later, now) = if now.is_empty() { (now, later) } else { (later, now) };
            let bindings = Bindings { record, ..Bindings::new(self.scope(), identity) };
            let results = try_join_all(now.iter().map(|read| self.items_unless_hidden(read, bindings))).await?;
            for (read, found) in now.iter().zip(results) {
                let Some(found) = found else {
                    Path::new(TAGS_ARE_HIDDEN).set(record, true.into());
                    continue;
                };
                let result =
                    if read.many || read.each.is_some() { found.into() } else { found.into_iter().next().into() };
                Path::new(&read.name).set(record, result);
            }
            reads = later;
        }
        Ok(())
    }

    /// Nothing, if the read is that of the tags, and AWS does not show those of a busy resource.
    async fn items_unless_hidden(
        &self,
        read: &Read,
        bindings: Bindings<'_>,
    ) -> Result<Option<Vec<Value>>, CallFailure> {
        let kind = self.reconciler.kind;
        let is_of_tags = kind.tags.as_ref().is_some_and(|tags| tags.read.as_str() == read.name);
        match self.items(read, bindings).await {
            Err(failure) if is_of_tags && is_one_of(&failure.error, &kind.errors.busy) => Ok(None),
            found => found.map(Some),
        }
    }

    /// The resources that `search` finds, without those that are over.
    pub(crate) async fn search(
        &self,
        search: &Search,
        bindings: Bindings<'_>,
    ) -> Result<Vec<Observation>, CallFailure> {
        self.search_for(search, bindings, |it| !search.owned_only || it.owner() == Some(bindings.owner)).await
    }

    /// The resources that the listing of `search` has and that are `wanted`, without those that are over.
    pub(crate) async fn search_for(
        &self,
        search: &Search,
        bindings: Bindings<'_>,
        wanted: impl Fn(&Observation) -> bool + Copy,
    ) -> Result<Vec<Observation>, CallFailure> {
        let counts = |it: &Observation| !it.phase.is_over() && wanted(it);
        let observe = async |item| match self.observe_listed(search, item, bindings).await {
            // A scan meets others' resources, whose own policies may shut us out.
            Err(failure) if search.owned_only && failure.error.code.starts_with("AccessDenied") => Ok(None),
            observed => observed.map(|it| it.filter(counts)),
        };
        let mut found = Vec::new();
        for chunk in self.items(&search.read, bindings).await?.chunks(CONCURRENT_READS) {
            found.extend(try_join_all(chunk.iter().cloned().map(&observe)).await?.into_iter().flatten());
        }
        Ok(found)
    }

    pub(crate) async fn observe_listed(
        &self,
        search: &Search,
        item: Value,
        bindings: Bindings<'_>,
    ) -> Result<Option<Observation>, CallFailure> {
        let with_item = Bindings { item: &item, ..bindings };
        let optional = |name: &String| {
            let key = self.reconciler.kind.identity.iter().find(|key| key.name == *name)?;
            let default = key.default.as_deref()?;
            Some(key.read.texts(&item).next().unwrap_or(default).to_owned())
        };
        let key = |(name, source): &(String, Source)| {
            Some((name.clone(), with_item.value(source).as_str().map(str::to_owned).or_else(|| optional(name))?))
        };
        let Some(identity) = search.keys.iter().map(key).collect::<Option<Identity>>() else { return Ok(None) };
        if search.gives_record {
            self.complete(&identity, item, self.extras().collect()).await
        } else {
            self.observe(&identity).await
        }
    }
}

/// The members of the record that `read` draws on.
fn used_by(read: &Read) -> impl Iterator<Item = &str> {
    fn member(source: &Source) -> Option<&str> {
        match source {
            Source::Observed(path) => Some(path.segments().next().unwrap_or_default()),
            Source::Via(_, inner) => member(inner),
            _ => None,
        }
    }
    let inputs = read.call.input.iter().map(|(_, source)| source);
    let exceptions = read.except.iter().flat_map(|pattern| pattern.values().flatten());
    inputs.chain(read.matches.iter().map(|test| &test.is)).chain(&read.each).chain(exceptions).filter_map(member)
}
