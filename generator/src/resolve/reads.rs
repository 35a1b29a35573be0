//! The reads that make a record.

use tack_api::description::{Kind, Match, Path, Read, Source, Type};

use super::Draft;
use super::calls::{Context, Signature, errors};
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{CallHints, ReadHints};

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

impl<'a> Draft<'a> {
    /// Where a read's reply has its items, their type, and whether there are many.
    fn items(&self, hints: &ReadHints, signature: &Signature<'a>, at: &At) -> Option<(Path, Ty<'a>, bool)> {
        let path =
            hints.items.as_ref().map_or_else(|| usual_items(signature), |text| Path::new(text.trim_matches('.')));
        let reached = signature.output.find(&path, &signature.reply_name(), &at.at("items"), self.diagnostics)?;
        Some((path, reached.ty.innermost(), reached.item.is_some()))
    }

    /// The types of the create call's input and of the record, which the spec's types may come from.
    pub(super) fn types(&self) -> Option<(Ty<'a>, Ty<'a>)> {
        let (create, read) = (self.at.at("create").at("operation"), self.at.at("read"));
        let (create, main) = (
            self.signature(&self.hints.create.operation, &create),
            self.signature(&self.hints.read.operation, &read.at("operation")),
        );
        let (mut record, input) = (self.items(&self.hints.read, &main?, &read)?.1, create?.input);
        if record.kind() != Type::Object {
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
                record = record.with(name, result);
            }
        }
        for (name, text) in &self.hints.hooks.provides {
            if let Some(ty) =
                Ty::parse(self.model, text, &self.at.at("hooks").at("provides").at(name), self.diagnostics)
            {
                record = record.with(name, ty);
            }
        }
        (self.diagnostics.count() == errors).then_some((input, record))
    }

    pub(super) fn read(
        &self,
        hints: &ReadHints,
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
        let (call, signature) = self.call(&call, &context, at)?;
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

    pub(super) fn find_filter_member(&self, read: &mut Read, signature: &Signature<'a>, at: &At) {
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

    pub(super) fn with_reads(self) -> Self {
        let (read, reads) = (self.main_read().unwrap_or_default(), self.extra_reads());
        Self { kind: Kind { read, reads, ..self.kind }, ..self }
    }

    fn main_read(&self) -> Option<Read> {
        let (at, hints) = (self.at.at("read"), &self.hints.read);
        let context = Context { record: false, ..self.about_resource() };
        let (mut read, item, signature) = self.read(hints, &context, &at)?;
        if read.many {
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
        if let Some(key) = self.kind.identity.last().filter(|key| !sources().any(|source| mentions(source, &key.name)))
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
        Some(read)
    }

    fn extra_reads(&self) -> Vec<Read> {
        let routes = self.hints.update.iter().flat_map(|route| &route.needs);
        let on_demand: Vec<_> = routes.chain(&self.hints.create.needs).chain(&self.hints.delete.needs).collect();
        let resolve = |(name, hints): (&String, &ReadHints)| {
            let (read, ..) = self.read(hints, &self.about_resource(), &self.at.at("reads").at(name))?;
            let (when_used, on_demand) = (hints.when_used, hints.when_used || on_demand.contains(&name));
            Some(Read { name: name.clone(), on_demand, when_used, ..read })
        };
        self.hints.reads.iter().filter_map(resolve).collect()
    }
}

pub(super) fn mentions(source: &Source, key: &str) -> bool {
    match source {
        Source::Id(name) => name == key,
        Source::Via(_, inner) => mentions(inner, key),
        _ => false,
    }
}
