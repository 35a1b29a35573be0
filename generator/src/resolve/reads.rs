//! The reads that make a record, the searches that find a resource, and the listings of a drift check.

use tack_api::description::{Listing, Match, Path, Purpose, Read, Search, Source, Type};
use tack_api::names::{OWNER_TAG, OWNER_TAG_WITHOUT_SLASH};

use super::Resolver;
use super::calls::{Context, Signature, errors};
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{CallHints, ReadHints, TagSearch};

/// Where a reply has its result: in its only structure or list, or else all over.
fn usual_items(signature: &Signature<'_>) -> Path {
    let token = signature.paging().map(|paging| paging.output);
    let is_paging = |name: &str| {
        matches!(name, "isTruncated" | "nextToken" | "marker") || token.as_ref().is_some_and(|it| it.as_str() == name)
    };
    let results: Vec<_> = signature.output.members().into_iter().filter(|(name, ..)| !is_paging(name)).collect();
    match &results[..] {
        [(name, ty, _)] if matches!(ty.kind(), Type::Object | Type::List) => Path::new(name),
        _ => Path::default(),
    }
}

impl<'a> Resolver<'a> {
    /// Where a read's reply has its items, their type, and whether there are many.
    fn items(&self, hints: &ReadHints, signature: &Signature<'a>, at: &At) -> Option<(Path, Ty<'a>, bool)> {
        let path =
            hints.items.as_ref().map_or_else(|| usual_items(signature), |text| Path::new(text.trim_matches('.')));
        let reached = signature.output.find(&path, &signature.reply_name(), &at.at("items"), self.diagnostics)?;
        Some((path, reached.ty.innermost(), reached.item.is_some()))
    }

    /// The types of the create call's input and of the record, which the spec's types may come from.
    pub(super) fn resolve_types(&mut self) -> Option<()> {
        let (create, read) = (self.at.at("create").at("operation"), self.at.at("read"));
        let (create, main) = (
            self.signature(&self.hints.create.operation, &create),
            self.signature(&self.hints.read.operation, &read.at("operation")),
        );
        self.record = self.items(&self.hints.read, &main?, &read)?.1;
        self.input = create?.input;
        if self.record.kind() != Type::Object {
            self.diagnostics.advise(&read, "the main read must give a structure", "use `items: .` for the whole reply");
            return None;
        }
        let errors = self.diagnostics.count();
        for (name, hints) in &self.hints.reads {
            let at = self.at.at("reads").at(name);
            if !super::spec::is_name(name) {
                self.diagnostics.error(&at.key(), "a read's name must be letters, digits and underscores");
            }
            let signature = self.signature(&hints.operation, &at.at("operation"));
            if let Some((_, item, many)) = signature.and_then(|signature| self.items(hints, &signature, &at)) {
                let result = if many || hints.each.is_some() { Ty::List(Box::new(item)) } else { item };
                self.record = self.record.clone().with(name, result);
            }
        }
        for (name, text) in &self.hints.hooks.provides {
            if let Some(ty) =
                Ty::parse(self.model, text, &self.at.at("hooks").at("provides").at(name), self.diagnostics)
            {
                self.record = self.record.clone().with(name, ty);
            }
        }
        (self.diagnostics.count() == errors).then_some(())
    }

    pub(super) fn read(
        &mut self,
        hints: &ReadHints,
        purpose: Purpose,
        context: &Context<'a>,
        at: &At,
    ) -> Option<(Read, Ty<'a>, Signature<'a>)> {
        let mut context = context.clone();
        // A read that matches is about other resources, whose IDs may go by the same name as ours.
        context.fills_keys &= hints.r#match.is_empty() && hints.filter.is_none();
        let each = match &hints.each {
            Some(text) => Some(self.path_source(text, &context, &at.at("each"))?),
            None => None,
        };
        context.item = each.as_ref().map(|(_, ty)| ty.innermost());
        let call = CallHints { operation: hints.operation.clone(), input: hints.input.clone() };
        let (call, signature) = self.call(&call, purpose, &context, at)?;
        self.require(&call, &signature, &[], at);
        let (items, item, many) = self.items(hints, &signature, at)?;
        let mut read = Read {
            call,
            items,
            many,
            each: each.map(|(source, _)| source),
            empty_on: errors(&hints.empty_on),
            ..Read::default()
        };
        read.except = self.patterns(&hints.except, &item, &at.at("except"));
        for (index, test) in hints.r#match.iter().enumerate() {
            let (at, path) = (at.at("match").at(index), Path::new(&test.path));
            item.find(&path, "the item", &at.at("path"), self.diagnostics);
            let is = self.source(&test.is, &context, &at.at("is"));
            read.matches.extend(is.map(|(is, _)| Match { path, tag: None, is, filter: test.filter.clone() }));
        }
        self.find_filter_member(&mut read, &signature, at);
        let is_main = at.segments().last().is_some_and(|last| last == "read") && at.segments().len() == 3;
        if hints.filter.is_some() && !is_main {
            self.diagnostics.advise(
                &at.at("filter").key(),
                "`filter` has no effect here",
                "give it to an entry of `match`",
            );
        }
        Some((read, item, signature))
    }

    fn find_filter_member(&self, read: &mut Read, signature: &Signature<'a>, at: &At) {
        if read.matches.iter().any(|test| test.filter.is_some()) {
            let takes_filters = |ty: &Ty<'_>| ty.kind() == Type::List && ty.has("name") && ty.has("values");
            read.filter_member = signature
                .input
                .members()
                .into_iter()
                .find(|(_, ty, _)| takes_filters(ty))
                .map(|(name, ..)| Path::new(name));
            if read.filter_member.is_none() {
                self.diagnostics.error(&at.at("operation"), format!("{} takes no filters", read.call.operation));
            }
        }
    }

    pub(super) fn resolve_reads(&mut self) {
        let (at, hints) = (self.at.at("read"), &self.hints.read);
        let context = Context { record: false, ..self.about_resource() };
        if let Some((mut read, item, signature)) = self.read(hints, Purpose::ReadOne, &context, &at) {
            if read.many {
                self.declare(&hints.operation, Purpose::ReadMany, &at);
                // A list may hold others, whatever was asked for.
                let key = self.kind.identity.last().filter(|key| item.has(key.read.as_str()));
                let own = key.map(|key| Match {
                    path: key.read.clone(),
                    tag: None,
                    is: Source::Id(key.name.clone()),
                    filter: hints.filter.clone(),
                });
                read.matches.splice(0..0, own);
                self.find_filter_member(&mut read, &signature, &at);
            }
            let sources =
                || read.call.input.iter().map(|(_, source)| source).chain(read.matches.iter().map(|test| &test.is));
            if let Some(key) =
                self.kind.identity.last().filter(|key| !sources().any(|source| mentions(source, &key.name)))
            {
                let help = "name the member that takes it under `input`, or in the key's `as`";
                self.diagnostics.advise(
                    &at.at("operation"),
                    format!("{} is not told the `{}` to read", hints.operation, key.name),
                    help,
                );
            }
            read.empty_on.extend(errors(self.service.errors.not_found.iter().chain(&self.hints.errors.not_found)));
            if read.empty_on.is_empty() && !read.many {
                self.diagnostics.advise(
                    &at.key(),
                    "nothing says that a resource does not exist",
                    "list the codes under `errors.notFound`",
                );
            }
            self.kind.read = read;
        }
        let routes = self.hints.update.iter().flat_map(|route| &route.needs);
        let on_demand: Vec<_> = routes.chain(&self.hints.delete.needs).collect();
        for (name, hints) in &self.hints.reads {
            if let Some((read, ..)) =
                self.read(hints, Purpose::Get, &self.about_resource(), &self.at.at("reads").at(name))
            {
                let (when_used, on_demand) = (hints.when_used, hints.when_used || on_demand.contains(&name));
                self.kind.reads.push(Read { name: name.clone(), on_demand, when_used, ..read });
            }
        }
    }

    /// A search from a read. `known` are the keys that it is given rather than finds.
    fn search(
        &mut self,
        hints: &ReadHints,
        known: Vec<String>,
        spec: bool,
        at: &At,
    ) -> Option<(Search, Ty<'a>, Signature<'a>)> {
        let context = Context { spec, keys: known.clone(), fills_keys: true, ..Context::default() };
        let (mut read, item, signature) = self.read(hints, Purpose::Get, &context, at)?;
        read.empty_on.extend(
            errors(self.service.errors.not_found.iter().chain(&self.hints.errors.not_found))
                .into_iter()
                .filter(|_| spec),
        );
        let mut keys = Vec::new();
        for key in &self.kind.identity {
            let is_last = self.kind.identity.last() == Some(key);
            let source = match hints.key.as_ref().filter(|_| is_last).map_or_else(|| key.read.clone(), Path::new) {
                _ if known.contains(&key.name) => Source::Id(key.name.clone()),
                _ if item.kind() == Type::String => Source::Item(Path::default()),
                path => Source::Item(item.find(&path, "the item", &at.at("key"), self.diagnostics).map(|_| path)?),
            };
            keys.push((key.name.clone(), source));
        }
        let gives_record =
            (&read.call.operation, &read.items) == (&self.kind.read.call.operation, &self.kind.read.items);
        Some((Search { read, keys, gives_record, owned_only: false }, item, signature))
    }

    pub(super) fn resolve_searches(&mut self) {
        let identity = self.kind.identity.clone();
        let parents: Vec<_> = identity.iter().rev().skip(1).rev().map(|key| key.name.clone()).collect();
        let main = &self.hints.read;
        let lists_all = self.kind.read.many
            && self.signature(&main.operation, &self.at).is_some_and(|signature| {
                let needed = signature
                    .input
                    .members()
                    .into_iter()
                    .filter(|(.., member)| member.is_some_and(|member| member.required));
                needed
                    .into_iter()
                    .all(|(name, ..)| self.key_members.get(&name).is_some_and(|key| parents.contains(key)))
            });
        let unfiltered =
            ReadHints { operation: main.operation.clone(), items: main.items.clone(), ..ReadHints::default() };
        let list = self
            .hints
            .list
            .as_ref()
            .or(lists_all.then_some(&unfiltered))
            .and_then(|hints| self.search(hints, parents, false, &self.at.at("list")));
        self.kind.list = list.as_ref().map(|(search, ..)| search.clone());

        let at = self.at.at("findByOwnerTag");
        match (self.hints.find_by_owner_tag, list, self.kind.tags.clone()) {
            (None, ..) => {}
            (Some(how), Some((list, item, signature)), Some(tags)) if tags.create.is_some() => {
                let lists_tags = list.gives_record
                    && item.has(tags.read.as_str())
                    && !self.hints.reads.contains_key(tags.read.segments().next().unwrap_or_default());
                if how == TagSearch::Filter && !lists_tags {
                    self.diagnostics.advise(&at, "the listed items have no tags to filter by", "use `scan`");
                }
                for key in
                    [OWNER_TAG].into_iter().chain((tags.no_slash && lists_tags).then_some(OWNER_TAG_WITHOUT_SLASH))
                {
                    let mut search = Search { owned_only: true, ..list.clone() };
                    if lists_tags {
                        let filter = (how == TagSearch::Filter).then(|| format!("tag:{key}"));
                        let test = Match { path: tags.read.clone(), tag: Some(key.into()), is: Source::Owner, filter };
                        search.read.matches.insert(0, test);
                        self.find_filter_member(&mut search.read, &signature, &at);
                    }
                    self.kind.searches.push(search);
                }
            }
            (_, None, _) if self.hints.list.is_some() => {}
            _ => self.diagnostics.error(&at, "this takes a `list`, and `tags` that the create call sets"),
        }
        let named: Vec<_> = identity.iter().filter(|key| key.field.is_some()).map(|key| key.name.clone()).collect();
        for (index, hints) in self.hints.find.iter().enumerate() {
            let at = self.at.at("find").at(index);
            let Some((search, ..)) = self.search(hints, named.clone(), true, &at) else { continue };
            let mut sources = search
                .read
                .call
                .input
                .iter()
                .map(|(_, source)| source)
                .chain(search.read.matches.iter().map(|test| &test.is));
            if !sources.any(|source| matches!(source, Source::Spec(_))) {
                self.diagnostics.error(&at, "this search uses nothing of the spec, so it would find every resource");
            }
            self.kind.searches.push(search);
        }
    }

    pub(super) fn resolve_bulk(&mut self) {
        let mut listed = Vec::new();
        for (index, hints) in self.hints.bulk.iter().enumerate() {
            let at = self.at.at("bulk").at(index);
            let Some((read, item, _)) = self.read(&hints.read, Purpose::Get, &Context::default(), &at.at("read"))
            else {
                return;
            };
            let key = hints
                .read
                .key
                .as_ref()
                .map(Path::new)
                .or(self.kind.identity.last().map(|key| key.read.clone()))
                .unwrap_or_default();
            item.find(&key, "the item", &at.at("read").at("key"), self.diagnostics);
            let mut provides = Vec::new();
            for (place, source) in hints.provides.iter().map(|(place, source)| (Path::new(place), Path::new(source))) {
                let at = at.at("provides").at(&place);
                self.record.find(&place, "the record", &at.key(), self.diagnostics);
                item.find(&source, "the item", &at, self.diagnostics);
                listed.extend(place.segments().next().map(str::to_owned));
                provides.push((place, source));
            }
            listed.extend(item.members().into_iter().map(|(name, ..)| name));
            self.kind.bulk.push(Listing { read, key, provides });
        }
        let fields = self.kind.fields.iter().filter_map(|field| Some(&field.read.as_ref()?.path));
        let used = fields
            .chain(self.kind.status_fields.iter().map(|(_, path)| path))
            .chain(self.kind.tags.iter().map(|tags| &tags.read));
        for root in used.filter_map(|path| path.segments().next()).filter(|_| !self.kind.bulk.is_empty()) {
            if !listed.iter().any(|name| name == root) && !self.hints.hooks.provides.contains_key(root) {
                self.diagnostics.error(
                    &self.at.at("bulk").key(),
                    format!("no listing gives `{root}`, so a drift check could never find a resource unchanged"),
                );
            }
        }
        if self.kind.identity.len() > 1 && !self.kind.bulk.is_empty() {
            self.diagnostics
                .error(&self.at.at("bulk").key(), "only a kind with one identity key can be listed in bulk");
        }
    }
}

pub(super) fn mentions(source: &Source, key: &str) -> bool {
    match source {
        Source::Id(name) => name == key,
        Source::Via(_, inner) => mentions(inner, key),
        _ => false,
    }
}
