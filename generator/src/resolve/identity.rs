//! What names a resource.

use std::collections::BTreeMap;

use tack_api::description::{ArnParts, Key, Kind, Path, Type, UniqueId};

use super::Draft;
use super::calls::Context;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{KeyHints, StatusHints};

const ARN_IN_STATUS: &str = "ackResourceMetadata.arn";

/// What AWS's services call the time at which a resource was made.
const CREATION_TIMES: [&str; 8] = [
    "createDate",
    "createdAt",
    "createdTime",
    "createdTimestamp",
    "createTime",
    "creationDate",
    "creationDateTime",
    "creationTime",
];

impl Draft<'_> {
    /// Only a name can be used again, so only a named kind is given one without a hint.
    pub(super) fn unique_id(&self) -> Option<UniqueId> {
        let read = match &self.hints.unique_id {
            Some(path) => {
                let path = Path::new(path);
                self.record.find(&path, "the record", &self.at.at("uniqueID"), self.diagnostics).map(|_| path)?
            }
            None if self.kind.is_named() => {
                let (own_id, members) = (format!("{}ID", self.kind.kind), self.record.members());
                let is_key = |name: &str| self.kind.identity.iter().any(|key| key.read.as_str() == name);
                let in_record =
                    |usual: &str| members.iter().find(|(name, ..)| name.eq_ignore_ascii_case(usual) && !is_key(name));
                Path::new(&[own_id.as_str()].into_iter().chain(CREATION_TIMES).find_map(in_record)?.0)
            }
            None => return None,
        };
        let reply = self.signature(&self.hints.create.operation, &self.at.at("create"))?.output;
        let mut places = [Path::default()].into_iter().chain(reply.members().into_iter().map(|it| Path::new(it.0)));
        let created =
            places.find_map(|holder| Some(holder.join(read.as_str())).filter(|path| reply.has(path.as_str())));
        Some(UniqueId { read, created })
    }

    pub(super) fn with_identity(self) -> Self {
        let usual = ["arn".to_owned(), self.kind.kind.clone() + "ARN"];
        let found = self
            .record
            .members()
            .into_iter()
            .map(|(name, ..)| name)
            .find(|name| usual.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let mut arn = self.hints.arn.clone().or(found).map(Path::new);
        let (mut identity, mut record, mut key_members) = (Vec::new(), self.record.clone(), BTreeMap::new());
        if self.hints.identity.is_empty() {
            self.diagnostics.error(&self.at.at("identity"), "an identity needs at least one key");
        }
        for (index, hints) in self.hints.identity.iter().enumerate() {
            let at = self.at.at("identity").at(index);
            let Some(key) = self.key(hints, arn.as_ref(), &at) else { continue };
            if key.status == Some(Path::new(ARN_IN_STATUS)) {
                arn = Some(key.read.clone());
            }
            // The engine fills in a key that the reply does not repeat.
            if !record.has(key.read.as_str()) {
                record = record.with(key.read.as_str(), Ty::Scalar(Type::String));
            }
            let created = key.field.iter().filter_map(|field| Some(self.created(field)?.written));
            let names = created.chain([key.read.clone()]).chain(key.created.clone()).map(|path| path.name().to_owned());
            for name in names.chain(hints.r#as.iter().cloned()).collect::<Vec<_>>() {
                key_members.entry(format!("{name}s")).or_insert(key.name.clone());
                key_members.entry(name).or_insert(key.name.clone());
            }
            identity.push(key);
        }
        if let Some(arn) = &arn {
            record.find(arn, "the record", &self.at.at("arn"), self.diagnostics);
        }
        Self { kind: Kind { identity, arn, ..self.kind }, record, key_members, ..self }
    }

    fn key(&self, hints: &KeyHints, arn: Option<&Path>, at: &At) -> Option<Key> {
        let name = hints.name.clone();
        let field = Path::new(hints.field.as_ref().unwrap_or(&name));
        if self.is_broken(&field) {
            return None;
        }
        if let Some(schema) =
            self.crd.spec.at(&field).filter(|_| hints.field.is_some() || !self.hints.status.contains_key(&name))
        {
            if schema.r#type != Type::String || !self.crd.spec.is_plain_path(&field) {
                self.diagnostics.error(at, format!("`{field}` cannot be part of an identity, because it is not text"));
            }
            if hints.created.is_some() || hints.arn.is_some() {
                self.diagnostics
                    .error(at, format!("`created` and `arn` have no effect, because the spec gives `{field}`"));
            }
            let default = self.rules(&field).default.and_then(|value| value.as_str().map(str::to_owned));
            return Some(Key { name, read: self.read_path(&field), field: Some(field), default, ..Key::default() });
        }
        let (status, read) = match self.hints.status.get(&name) {
            _ if hints.field.is_some() => {
                self.diagnostics.unknown(&at.at("field"), "field", field.as_str(), self.hints.spec.keys());
                return None;
            }
            Some(status) => {
                let status: StatusHints = status.as_ref().map(|status| status.full()).unwrap_or_default();
                (Path::new(&name), Path::new(status.read.unwrap_or(name.clone())))
            }
            None if name == "arn" => (Path::new(ARN_IN_STATUS), arn.cloned().unwrap_or(Path::new("arn"))),
            None => {
                let known = self.hints.spec.keys().chain(self.hints.status.keys()).map(String::as_str).chain(["arn"]);
                self.diagnostics.unknown(&at.at("name"), "spec or status field", &name, known);
                return None;
            }
        };
        let arn = hints.arn.as_ref().map(|arn| {
            let (at, context) = (at.at("arn").at("resource"), Context { spec: true, ..Context::default() });
            let parts = arn
                .resource
                .iter()
                .enumerate()
                .filter_map(|(index, part)| Some(self.source(part, &context, &at.at(index))?.0));
            ArnParts { service: self.model.signing_name.clone(), global: arn.global, resource: parts.collect() }
        });
        let created = self.created_key(hints, &read, at);
        if created.is_none() && arn.is_none() && hints.created.is_none() {
            let message = format!("nothing says where {}'s reply has `{name}`", self.hints.create.operation);
            self.diagnostics.advise(at, message, "give the key a `created` path");
        }
        Some(Key { name, field: None, default: None, status: Some(status), created, read, arn })
    }

    /// Where the create reply has an assigned key: at its top, or in one of its members.
    fn created_key(&self, hints: &KeyHints, read: &Path, at: &At) -> Option<Path> {
        let signature = self.signature(&self.hints.create.operation, at)?;
        if let Some(path) = hints.created.as_ref().map(Path::new) {
            return signature
                .output
                .find(&path, &signature.reply_name(), &at.at("created"), self.diagnostics)
                .map(|_| path);
        }
        let holders = signature.output.members().into_iter().map(|(name, ..)| Path::new(name));
        let mut places = [Path::default()].into_iter().chain(holders).map(|holder| holder.join(read.name()));
        let is_text = |path: &Path| {
            signature.output.reach(path).is_ok_and(|it| it.ty.innermost().kind() == Type::String && it.member.is_some())
        };
        places.find(is_text)
    }
}
