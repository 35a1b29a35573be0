//! The searches that find a resource, and the listings of a drift check.

use tack_api::description::{Kind, Listing, Match, Path, Search, Source, Type};
use tack_api::names::{OWNER_TAG, OWNER_TAG_WITHOUT_SLASH};

use super::Draft;
use super::calls::{Context, Signature, errors};
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{ReadHints, TagSearch};

impl<'a> Draft<'a> {
    /// A search from a read. `known` are the keys that it is given rather than finds.
    fn search(
        &self,
        hints: &ReadHints,
        known: Vec<String>,
        may_miss: bool,
        at: &At,
    ) -> Option<(Search, Ty<'a>, Signature<'a>)> {
        let context = Context { spec: true, keys: known.clone(), fills_keys: true, ..Context::default() };
        let (mut read, item, signature) = self.read(hints, &context, at)?;
        read.empty_on.extend(
            errors(self.service.errors.not_found.iter().chain(&self.hints.errors.not_found))
                .into_iter()
                .filter(|_| may_miss),
        );
        let sources = read.call.input.iter().map(|(_, source)| source).chain(read.matches.iter().map(|test| &test.is));
        let is_told = |key: &str| sources.clone().any(|source| super::reads::mentions(source, key));
        let mut keys = Vec::new();
        for key in &self.kind.identity {
            let is_last = self.kind.identity.last() == Some(key);
            let source = match hints.key.as_ref().filter(|_| is_last).map_or_else(|| key.read.clone(), Path::new) {
                // A listing that is not told a key has items for all its values.
                path if !may_miss && !is_told(&key.name) && item.has(path.as_str()) => Source::Item(path),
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

    pub(super) fn with_searches(self) -> Self {
        let (identity, mut searches) = (&self.kind.identity, Vec::new());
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
        let listing = list.as_ref().map(|(search, ..)| search.clone());

        let at = self.at.at("findByOwnerTag");
        match (self.hints.find_by_owner_tag, list, self.kind.tags.clone()) {
            (None, ..) => {}
            (Some(how), Some((list, item, signature)), Some(tags))
                if tags.create.is_some() || !self.hints.find.is_empty() =>
            {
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
                    searches.push(search);
                }
            }
            (_, None, _) if self.hints.list.is_some() => {}
            _ => self.diagnostics.error(&at, "this takes a `list`, and `tags` that the create call sets or a `find`"),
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
            searches.push(search);
        }
        Self { kind: Kind { list: listing, searches, ..self.kind }, ..self }
    }

    pub(super) fn with_bulk(self) -> Self {
        let (mut bulk, mut listed) = (Vec::new(), Vec::new());
        for (index, hints) in self.hints.bulk.iter().enumerate() {
            let at = self.at.at("bulk").at(index);
            let Some((read, item, _)) = self.read(&hints.read, &Context::default(), &at.at("read")) else {
                return self;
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
            bulk.push(Listing { read, key, provides });
        }
        let fields = self.kind.fields.iter().filter_map(|field| Some(&field.read.as_ref()?.path));
        let used = fields
            .chain(self.kind.status_fields.iter().map(|(_, path)| path))
            .chain(self.kind.tags.iter().map(|tags| &tags.read));
        for root in used.filter_map(|path| path.segments().next()).filter(|_| !bulk.is_empty()) {
            if !listed.iter().any(|name| name == root) && !self.hints.hooks.provides.contains_key(root) {
                self.diagnostics.error(
                    &self.at.at("bulk").key(),
                    format!("no listing gives `{root}`, so a drift check could never find a resource unchanged"),
                );
            }
        }
        if self.kind.identity.len() > 1 && !bulk.is_empty() {
            self.diagnostics
                .error(&self.at.at("bulk").key(), "only a kind with one identity key can be listed in bulk");
        }
        Self { kind: Kind { bulk, ..self.kind }, ..self }
    }
}
