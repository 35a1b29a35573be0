//! Creating, states, deleting and errors, and the checks that a kind can keep the promises.

use tack_api::description::{
    Blocker, Call, Create, Delete, Edit, Errors, Follow, Kind, Path, Read, Reference, Source, States, Type,
};

use super::Draft;
use super::calls::{Context, Signature, errors};
use super::reads::mentions;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{CallHints, ConstantHints, ErrorHints, FollowHints, SourceHints, StateHints};

impl Draft<'_> {
    pub(super) fn with_lifecycle(self) -> Self {
        let (hints, at) = (self.hints, &self.at);
        let both = |part: fn(&ErrorHints) -> &Vec<String>| {
            errors(part(&self.service.errors).iter().chain(part(&hints.errors)))
        };
        let errors = Errors {
            duplicate: both(|it| &it.duplicate),
            missing: both(|it| &it.missing),
            busy: both(|it| &it.busy),
            retry: both(|it| &it.retry),
            terminal: both(|it| &it.terminal),
        };
        let kind = Kind {
            hooks: self.kind_hooks(),
            unique_id: self.unique_id(),
            create: self.create(&at.at("create")).unwrap_or_default(),
            delete: self.delete(&at.at("delete")).unwrap_or_default(),
            state: hints.state.as_ref().map(|state| self.states(state, &at.at("state"))),
            follow: hints.follow.as_ref().and_then(|follow| self.follow(follow, &at.at("follow"))),
            errors,
            aws_managed: self.patterns(&hints.aws_managed, &self.record, &at.at("awsManaged")),
            one_at_a_time: hints.one_at_a_time || hints.follow.is_some(),
            never_recreate: hints.never_recreate,
            lag_seconds: hints.lag_seconds,
            poll_seconds: hints.poll_seconds,
            ..self.kind
        };
        Self { kind, ..self }
    }

    fn create(&self, at: &At) -> Option<Create> {
        let hints = &self.hints.create;
        let mut call = CallHints { operation: hints.operation.clone(), input: hints.input.clone() };
        if let Some(resource_type) = self.hints.tags.as_ref().and_then(|tags| tags.resource_type.as_deref()) {
            call.input.insert(
                "tagSpecifications.resourceType".into(),
                SourceHints::Constant(ConstantHints { value: resource_type.into() }),
            );
        }
        let (call, signature) = self.call(&call, &Context { spec: true, ..Context::default() }, at)?;
        let token = self.token(&signature, at);
        let fields = self.kind.fields.iter().filter_map(|field| Some(field.create.as_ref()?.member.clone()));
        let broken = self.broken.iter().map(|path| self.create_path(path));
        let filled: Vec<_> = fields
            .chain(broken)
            .chain(token.clone())
            .chain(self.kind.tags.as_ref().and_then(|tags| tags.create.clone()))
            .collect();
        self.require(&call, &signature, &filled, at);
        let named = self.kind.is_named();
        let findable = named
            || !self.hints.find.is_empty()
            || self.hints.find_by_owner_tag.is_some()
            || self.hints.hooks.lookalikes.is_some()
            || self.hints.hooks.identify.is_some();
        if !findable && (token.is_none() || !hints.alternatives.is_empty()) {
            let help = "give the kind `findByOwnerTag` or `find`, or its key an `arn`";
            self.diagnostics.advise(
                &self.at.at("identity").key(),
                "if the create's reply were lost, the resource could not be found again",
                help,
            );
        }
        self.check_alternatives(at);
        let (hook, alternatives) = (self.hook_name(&hints.hook), hints.alternatives.clone());
        let needs = self.needs(&hints.needs, &at.at("needs"));
        if !needs.is_empty() && (hook.is_none() || !named) {
            let message = "`needs` has no effect without a `hook`, or where AWS assigns the identity";
            self.diagnostics.error(&at.at("needs").key(), message);
        }
        let returns_existing = hints.returns_existing;
        if returns_existing && self.kind.tags.as_ref().is_none_or(|tags| tags.create.is_none()) {
            let message = "`returnsExisting` takes `tags` that the create call sets";
            self.diagnostics.error(&at.at("returnsExisting").key(), message);
        }
        let (starts_empty, unique) = (hints.starts_empty, hints.unique || named || returns_existing);
        Some(Create { call, starts_empty, unique, returns_existing, hook, alternatives, needs })
    }

    /// The create call's client token: the member that the hints name, or else the usual one.
    fn token(&self, signature: &Signature<'_>, at: &At) -> Option<Path> {
        let Some(member) = self.hints.create.token.as_deref().map(Path::new) else { return signature.token() };
        let found = signature.input.find(&member, &signature.input_name(), &at.at("token"), self.diagnostics);
        if found.is_some_and(|found| found.ty.kind() != Type::String) {
            let message = format!("`{member}` cannot take a client token, because it is not text");
            self.diagnostics.error(&at.at("token"), message);
        }
        Some(member)
    }

    /// Whichever call makes the resource must take the owner tag, and tell the identity, as the usual one does.
    fn check_alternatives(&self, at: &At) {
        let hints = &self.hints.create;
        if !hints.alternatives.is_empty() && hints.hook.is_none() {
            self.diagnostics.error(&at.at("alternatives").key(), "`alternatives` has no effect without `hook`");
        }
        for (index, name) in hints.alternatives.iter().enumerate() {
            let at = at.at("alternatives").at(index);
            let Some(signature) = self.signature(name, &at) else { continue };
            let unindexed = |path: &Path| Path::new(path.as_str().replace(".0", ""));
            if let Some(tags) = self.kind.tags.as_ref().and_then(|tags| tags.create.as_ref()) {
                signature.input.find(&unindexed(tags), &signature.input_name(), &at, self.diagnostics);
            }
            for created in
                self.kind.identity.iter().filter(|_| !self.kind.is_named()).filter_map(|key| key.created.as_ref())
            {
                signature.output.find(created, &signature.reply_name(), &at, self.diagnostics);
            }
        }
    }

    fn delete(&self, at: &At) -> Option<Delete> {
        let hints = &self.hints.delete;
        let mut blockers = Vec::new();
        for (name, blocker) in &hints.blockers {
            let at = at.at("blockers").at(name);
            if let Some((read, item, _)) = self.read(&blocker.read, &self.about_resource(), &at.at("read")) {
                blockers.push(Blocker {
                    names: self.paths(&blocker.names, &item, "the item", &at.at("names")),
                    read: Read { name: name.clone(), ..read },
                });
            }
        }
        let routed = |names: &[String], name: &str| {
            let fields = self.named_fields(names, &at.at(name));
            for path in fields.iter().filter(|path| !self.kind.routes.iter().any(|route| route.fields.contains(path))) {
                self.diagnostics.error(&at.at(name), format!("`{path}` has no route by which it could be changed"));
            }
            fields
        };
        let (apply_first, drain) = (routed(&hints.apply_first, "applyFirst"), routed(&hints.drain, "drain"));
        // Only deferred references can form a cycle.
        let in_cycles = |field: &Path| {
            let defers = |reference: &Reference| reference.deferred && reference.path.below(field).is_some();
            self.kind.references.iter().any(defers)
        };
        let routed_fields = self.kind.routes.iter().flat_map(|route| &route.fields);
        let untangle = routed_fields.filter(|field| in_cycles(field)).cloned().collect();
        let needs = self.needs(&hints.needs, &at.at("needs"));
        let hook = self.hook_name(&hints.hook);
        let stored = |(what, paths): (&String, &Vec<String>)| {
            (what.clone(), self.paths(paths, &self.record, "the record", &at.at("data").at(what)))
        };
        let data = hints.data.iter().map(stored).collect();
        let call = CallHints { operation: hints.operation.clone(), input: hints.input.clone() };
        let (call, signature) = self.call(&call, &Context { spec: true, ..self.about_resource() }, at)?;
        self.require(&call, &signature, &[], at);
        let names_it = |key: &str| {
            call.input.iter().any(|(_, source)| mentions(source, key) || matches!(source, Source::Observed(_)))
        };
        if let Some(key) = self.kind.identity.last().filter(|key| !names_it(&key.name)) {
            let message = format!("{} is not told the `{}` to delete", call.operation, key.name);
            self.diagnostics.advise(
                &at.at("operation"),
                message,
                "name the member that takes it under `input`, or in the key's `as`",
            );
        }
        Some(Delete { call, blockers, apply_first, drain, untangle, data, hook, needs })
    }

    fn states(&self, hints: &StateHints, at: &At) -> States {
        let path = Path::new(&hints.path);
        self.record.find(&path, "the record", &at.at("path"), self.diagnostics);
        if let Some(pending) = &hints.pending {
            self.record.find(&Path::new(pending), "the record", &at.at("pending"), self.diagnostics);
        }
        States {
            path,
            ready: hints.ready.clone(),
            impaired: [&hints.impaired[..], &hints.awaiting].concat(),
            awaiting: hints.awaiting.clone(),
            failed: hints.failed.clone(),
            ended: hints.ended.clone(),
            deleting: hints.deleting.clone(),
            gone: hints.gone.clone(),
            reason: self.paths(&hints.reason, &self.record, "the record", &at.at("reason")),
            impaired_if: self.patterns(&hints.impaired_if, &self.record, &at.at("impairedIf")),
        }
    }

    fn follow(&self, hints: &FollowHints, at: &At) -> Option<Follow> {
        let context = Context { item: Some(Ty::Scalar(Type::String)), ..self.about_resource() };
        let call = CallHints { operation: hints.operation.clone(), input: hints.input.clone() };
        let (call, signature): (Call, _) = self.call(&call, &context, at)?;
        self.require(&call, &signature, &[], at);
        let (id, status) = (Path::new(&hints.id), Path::new(&hints.status));
        signature.output.find(&status, &signature.reply_name(), &at.at("status"), self.diagnostics);
        let writes = self.uses().into_iter().filter(|(_, purpose)| !purpose.is_read()).map(|(name, _)| name);
        let writes = writes.chain([self.hints.delete.operation.as_str()]);
        if !writes.filter_map(|name| self.signature(name, at)).any(|write| write.output.has(id.as_str())) {
            self.diagnostics.error(&at.at("id"), format!("no write's reply has `{id}`"));
        }
        let reason = self.paths(&hints.reason, &signature.output, &signature.reply_name(), &at.at("reason"));
        Some(Follow { id, call, status, done: hints.done.clone(), failed: hints.failed.clone(), reason })
    }

    /// A hint that has no effect is a mistake.
    pub(super) fn check_everything_is_used(&self) {
        if !self.diagnostics.is_empty() {
            return;
        }
        let described = serde_json::to_string(&self.kind).unwrap_or_default();
        let has_hooks = self.kind.hook_names().next().is_some();
        for read in self.kind.reads.iter().filter(|read| !read.on_demand && !has_hooks) {
            // Once as the read's own name, and once more wherever a path starts with it.
            if described.matches(&format!("\"{}\"", read.name)).count()
                + described.matches(&format!("\"{}.", read.name)).count()
                < 2
            {
                self.diagnostics
                    .error(&self.at.at("reads").at(&read.name).key(), format!("nothing uses the read `{}`", read.name));
            }
        }
        for field in self
            .kind
            .fields
            .iter()
            .filter(|field| field.edit != Edit::Update && field.create.is_none() && field.read.is_none())
        {
            let is_sent = described.contains(&format!("{{\"spec\":\"{}\"}}", field.path))
                || described.contains(&format!("\"field\":\"{}\"", field.path));
            if !is_sent && !has_hooks && self.rules(&field.path).description.is_none() {
                let message = format!("`{}` is neither sent nor read, so it would be ignored", field.path);
                self.diagnostics.advise(
                    &self.field_at(&field.path).key(),
                    message,
                    "name its member of the create call with `create`",
                );
            }
        }
    }
}
