//! Finds an object's resource, and decides whether it is the object's to change.

use serde_json::Value;
use tack_api::description::{Key, Search};

use super::{EarlyExit, Flow, Reconcile, UNKNOWN};
use crate::Identity;
use crate::decide::consent;
use crate::decide::ownership::{Claim, Rival};
use crate::desired::Desired;
use crate::desired::controls::Adoption;
use crate::hooks::{Hook, Sought};
use crate::observe::observation::{Observation, Phase, name_of};
use crate::report::Problem;
use crate::state::Intent;
use crate::values::bind::Bindings;

pub(super) enum Located {
    Owned(Box<Observation>),
    /// The object is being deleted, and the read has missed the resource that its state names.
    Unread(Identity),
    /// The object has no resource.
    Nothing,
}

impl Reconcile<'_, '_> {
    pub(super) async fn locate(&mut self) -> Flow<Located> {
        if self.state.identity.is_none() && self.memory.created.is_some() {
            self.state.identity = self.memory.created.clone();
            (self.state.intent, self.state.created_at) = (None, Some(self.now()));
            // At once, since the reconcile may yet refuse the spec.
            self.writer.record(&self.state).await?;
            self.memory.created = None;
        }
        self.state.intent.take_if(|intent| self.memory.unsent.as_ref() == Some(&intent.token));
        self.qualify_spec().await?;
        let inherited = !self.state.is_bound() && self.is_inherited();
        if inherited {
            let Some(identity) = self.status_identity() else { return self.wait_for_spec(&self.desired(None)) };
            self.state.identity = Some(identity);
            self.state.first_contact = Some(consent::inherited(self.reconciler.kind, &self.writer.object.spec));
            self.state.applied.unrecorded = true;
            self.take_consent();
        }
        let Some(identity) = self.state.identity.clone() else { return self.locate_unrecorded().await };
        let (deleting, name) = (self.writer.object.is_deleting(), name_of(&identity));
        if !deleting {
            self.request().check_names(&identity)?;
        }
        let observed = match self.writer.listed.take() {
            Some(record) => self.reader().interpret(&identity, record).await?,
            None => self.reader().observe(&identity).await?,
        };
        let remains = match observed {
            Some(observed) if observed.phase != Phase::Gone => {
                self.memory.forget_absence();
                return self.verify(observed, inherited).await;
            }
            None if self.memory.deleted => None,
            None if deleting => return Ok(Located::Unread(identity)),
            None => self.confirm_absence(&name).map(|()| None)?,
            remains => remains,
        };
        if deleting {
            return Ok(Located::Nothing);
        }
        self.forget_gone(name, remains).await?;
        self.locate_unrecorded().await
    }

    /// Counts a read that missed the resource, and stops unless it is now certainly gone.
    pub(super) fn confirm_absence(&mut self, name: &str) -> Result<(), Problem> {
        if self.is_unseen() {
            return Err(Problem::Busy(format!("{name} was created, and AWS does not show it yet")));
        }
        let misses = self.memory.miss(self.writer.cluster.now());
        if self.writer.dry_run || misses.prove_absence(self.reconciler.settings.create_settle) {
            return Ok(());
        }
        Err(Problem::Busy(format!("{name} was not found; confirming that it is gone")))
    }

    /// Checks the proof that a recorded resource is ours. A deleting object simply has none if it is not.
    async fn verify(&mut self, mut observed: Observation, inherited: bool) -> Flow<Located> {
        let (claim, deleting) = (self.claim_on_recorded(&observed, inherited), self.writer.object.is_deleting());
        if let Some(refusal) = self.refusal_of(&claim, &observed, inherited).await? {
            if deleting {
                return Ok(Located::Nothing);
            }
            if matches!(claim, Claim::Contested(Rival::Owner(_))) && !inherited {
                self.state.lost = true;
                self.save().await?;
            }
            return Err(Problem::Refused(refusal).into());
        }
        self.state.lost = false;
        match claim {
            _ if deleting => {}
            Claim::Free => observed = self.claim(observed, true).await?,
            // A replace has taken away the spec that adoption wrote, which must not count as the removal of its fields.
            Claim::Ours if self.controls.adoption == Some(Adoption::Adopt) && !self.controls.adopted => {
                observed = self.claim(observed, true).await?;
            }
            Claim::Contested(Rival::Namesake) => {
                self.state.forget_resource();
                observed = self.claim(observed, false).await?;
            }
            _ if inherited => {
                let desired = self.desired(Some(&observed));
                self.digest_created_fields(&desired);
                // ACK has sent each Secret, by whichever call.
                desired.secrets.keys().for_each(|path| self.set_digest(path, &desired));
            }
            _ => {}
        }
        self.report.is_verified = true;
        Ok(Located::Owned(Box::new(observed)))
    }

    async fn locate_unrecorded(&mut self) -> Flow<Located> {
        let (desired, deleting) = (self.desired(None), self.writer.object.is_deleting());
        let adopting = self.controls.adoption.is_some() && !deleting;
        let named = if adopting { self.identity_to_adopt().await? } else { None };
        let asked = named.is_some();
        if !asked && !deleting && !self.state.is_bound() && !self.can_create(&desired) {
            return self.wait_for_spec(&desired);
        }
        if !deleting {
            self.reserve_name(&desired)?;
        }
        let mut found = self.made_before_edit(&desired).await?;
        if found.is_empty() {
            found = self.candidates(named.clone(), &desired).await?;
        }
        if found.iter().any(|observed| observed.owner() == Some(&self.owner)) {
            found.retain(|observed| observed.owner() == Some(&self.owner));
        }
        if found.len() > 1 {
            let names: Vec<_> = found.iter().map(Observation::name).collect();
            return Err(Problem::Refused(format!(
                "several resources could be this object's: {}; remove all but one",
                names.join(", ")
            ))
            .into());
        }
        let Some(observed) = found.pop() else {
            let name = named.as_ref().map(name_of).unwrap_or_default();
            if !deleting && (self.controls.adopted || self.controls.adoption == Some(Adoption::Adopt)) {
                return Err(Problem::Failed(format!("adopted resource not found: {name}")).into());
            }
            if asked && !self.reconciler.kind.create.unique && !self.state.is_bound() {
                self.confirm_absence(&name)?;
            }
            self.look_for_untagged(&self.spec_for_searches(&desired)).await?;
            return Ok(Located::Nothing);
        };
        self.rule_out_stranger(&observed).await?;
        let claim = self.claim_on_found(&observed, adopting);
        if claim == Claim::Refused {
            self.wait_if_new_and_untagged(&[&observed])?;
        }
        match self.refusal_of(&claim, &observed, true).await? {
            Some(_) if deleting => return self.writer.release().await.map(|()| Located::Nothing),
            Some(refusal) => {
                // The create was answered with a stranger's, which must not stand in the way of an edited spec.
                let made_nothing = |intent: &mut Intent| {
                    self.reconciler.kind.create.returns_existing && intent.identity.as_ref() == Some(&observed.identity)
                };
                if self.state.intent.take_if(made_nothing).is_some() {
                    self.writer.record(&self.state).await?;
                }
                return Err(Problem::Refused(refusal).into());
            }
            None => {}
        }
        let adopts = adopting && (claim != Claim::Ours || self.controls.adoption == Some(Adoption::Adopt));
        let observed = self.claim(observed, adopts).await?;
        self.report.is_verified = true;
        if !deleting && !adopts {
            self.request().check_names(&observed.identity)?;
        }
        Ok(Located::Owned(Box::new(observed)))
    }

    /// The live resources that the object could stand for.
    async fn candidates(&self, asked: Option<Identity>, desired: &Desired) -> Flow<Vec<Observation>> {
        let only_asked =
            asked.is_some() && (self.controls.adoption == Some(Adoption::Adopt) || self.controls.read_only);
        let intended = self.state.intent.as_ref().and_then(|intent| intent.identity.clone());
        let named = self.request().named_identity(desired).filter(|_| !only_asked);
        let identities = intended.into_iter().chain(asked).chain(named).collect();
        self.find(identities, (!only_asked).then(|| self.spec_for_searches(desired)), desired).await
    }

    /// The first of `identities` that exists, or else what hooks and searches find for `spec`.
    pub(super) async fn find(
        &self,
        mut identities: Vec<Identity>,
        mut spec: Option<Value>,
        desired: &Desired,
    ) -> Flow<Vec<Observation>> {
        let (kind, reader) = (self.reconciler.kind, self.reader());
        if let Some(spec) = &mut spec {
            self.put_in_token(spec);
            if let Some(Hook::Identify(identify)) = self.reconciler.hook(&kind.hooks.identify) {
                let token = self.state.intent.as_ref().map(|intent| intent.token.as_str());
                identities.extend(identify(reader, Sought { spec, owner: &self.owner, token }).await?);
            }
        }
        identities.dedup();
        let is_real = |identity: &&Identity| !identity.values().any(|value| value.contains(UNKNOWN));
        let counts = |it: &Observation| !it.phase.is_deleted() || self.may_restore(desired, it);
        for identity in identities.iter().filter(is_real) {
            if let Some(observed) = reader.observe(identity).await?.filter(counts) {
                return Ok(vec![observed]);
            }
        }
        let Some((known, spec)) = spec.and_then(|it| Some((self.known_keys(&it)?, it))) else { return Ok(Vec::new()) };
        let bindings = Bindings { owner: &self.owner, spec: &spec, ..Bindings::new(self.session.scope(), &known) };
        let is_known = |search: &&Search| !bindings.input(&search.read.call).to_string().contains(UNKNOWN);
        let searches = kind.searches.iter().filter(is_known).map(|search| reader.search(search, bindings));
        let mut found = futures::future::try_join_all(searches).await?.concat();
        found.extend(self.new_lookalikes(&known, &spec).await?);
        let is_any_live = found.iter().any(|it| !it.phase.is_deleted());
        found.retain(|it| counts(it) && !(is_any_live && it.phase.is_deleted()));
        found.sort_by(|left, right| left.identity.cmp(&right.identity));
        found.dedup_by(|left, right| left.identity == right.identity);
        Ok(found)
    }

    /// The keys that the spec gives, which a search is told. Nothing while one of them is unknown.
    pub(super) fn known_keys(&self, spec: &Value) -> Option<Identity> {
        let known = |key: &Key| {
            let value = self.request().key_value(key, key.field.as_ref()?.texts(spec).next())?;
            (!value.contains(UNKNOWN)).then(|| (key.name.clone(), value))
        };
        self.reconciler.kind.identity.iter().filter(|key| key.field.is_some()).map(known).collect()
    }

    /// Where the token of a create in doubt stood in for a field, the resource can be found by that field.
    fn put_in_token(&self, spec: &mut Value) {
        let kind = self.reconciler.kind;
        let Some(operation) = self.reconciler.operation(&kind.create.call.operation) else { return };
        let Some((member, intent)) = operation.token.as_ref().zip(self.state.intent.as_ref()) else { return };
        let field = kind.fields.iter().find(|field| field.create.as_ref().is_some_and(|it| it.member == *member));
        if let Some(field) = field.filter(|field| field.path.texts(spec).all(str::is_empty)) {
            field.path.set(spec, operation.fit_token(&intent.token).into());
        }
    }

    /// The resource of a read-only object, whoever owns it.
    pub(super) async fn locate_read_only(&mut self) -> Flow<Observation> {
        self.qualify_spec().await?;
        let desired = self.desired(None);
        let known = match self.state.identity.clone() {
            None => self.identity_to_adopt().await?.or_else(|| self.status_identity()),
            recorded => recorded,
        };
        if known.is_none() && !desired.blocked.is_empty() {
            return self.wait_for_spec(&desired);
        }
        let name = known.as_ref().map_or_else(|| "nothing identifies it".into(), name_of);
        let adopts = self.controls.adoption == Some(Adoption::Adopt);
        let mut found = self.candidates(known, &desired).await?;
        let Some(observed) = found.pop().filter(|_| found.is_empty()) else {
            return Err(Problem::Failed(format!(
                "{} resource not found: {name}",
                if adopts { "adopted" } else { "read-only" }
            ))
            .into());
        };
        if adopts && self.state.identity.is_none() {
            return self.claim(observed, true).await;
        }
        Ok(observed)
    }

    /// Stops until the spec can be used, and says what it lacks.
    pub(super) fn wait_for_spec<T>(&mut self, desired: &Desired) -> Flow<T> {
        self.note_desired(desired);
        self.report.uses_references = self.resolved.uses_references;
        self.create_refusals(desired).into_iter().for_each(|message| self.report.add(Problem::Refused(message)));
        if self.report.is_clean() {
            self.report.add(Problem::Refused("the spec and status do not identify a resource".into()));
        }
        Err(EarlyExit::Reported)
    }
}
