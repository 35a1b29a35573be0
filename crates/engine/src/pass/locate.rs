//! Finds an object's resource, and decides whether it is the object's to change.

use tack_api::description::Search;
use tack_api::names::annotation::TAKE_OWNERSHIP;

use super::{Flow, Pass, Stop, UNKNOWN};
use crate::Identity;
use crate::bind::{Bindings, last_segment};
use crate::controls::Adoption;
use crate::desired::Desired;
use crate::hooks::Hook;
use crate::observation::{Observation, Phase, name_of};
use crate::report::{ALREADY_EXISTS, Problem};
use crate::text::fill_in;

pub(super) enum Located {
    Owned(Box<Observation>),
    /// The object has no resource.
    Nothing,
}

impl Pass<'_, '_> {
    pub(super) async fn locate(&mut self) -> Flow<Located> {
        if self.ledger.identity.is_none() && self.memory.created.is_some() {
            self.ledger.identity = self.memory.created.clone();
            (self.ledger.intent, self.ledger.created_at) = (None, Some(self.now()));
        }
        let inherited = !self.ledger.is_bound() && self.is_inherited();
        if inherited {
            let Some(identity) = self.status_identity() else { return self.wait_for_spec(&self.desired(None)) };
            self.ledger.identity = Some(identity);
            self.ledger.inherited = Some(self.books.object.metadata.generation);
        }
        if let Some(identity) = self.ledger.identity.clone()
            && let Some(observed) = self.locate_recorded(&identity, inherited).await?
        {
            return Ok(Located::Owned(Box::new(observed)));
        }
        if self.ledger.identity.is_some() {
            return Ok(Located::Nothing);
        }
        self.locate_unrecorded().await
    }

    /// The recorded resource. If it is certainly gone and may be made again, the ledger forgets it.
    async fn locate_recorded(&mut self, identity: &Identity, inherited: bool) -> Flow<Option<Observation>> {
        let (deleting, name) = (self.books.object.is_deleting(), name_of(identity));
        if !deleting {
            self.check_names(identity)?;
        }
        let unseen = self.is_unseen();
        match self.reader().observe(identity).await? {
            Some(observed) if observed.phase != Phase::Gone => {
                self.memory.forget_absence();
                return self.verify(observed, inherited, unseen).await;
            }
            Some(_) => {}
            None if self.memory.deleted => {}
            None if unseen => {
                return Err(Problem::Busy(format!("{name} was created, and AWS does not show it yet")).into());
            }
            None => self.confirm_absence(&name)?,
        }
        if deleting {
            return Ok(None);
        }
        if self.controls.adopted || self.controls.adoption == Some(Adoption::Adopt) {
            return Err(Problem::Failed(format!("adopted resource not found: {name}")).into());
        }
        if self.reconciler.kind.never_recreate {
            return Err(Problem::Refused(format!(
                "{name} no longer exists, and this kind is never created again; replace the object"
            ))
            .into());
        }
        if self.awaits_consent() {
            self.save().await?;
            return Err(self.consent_needed(&format!("create it again, since {name} was not found")).into());
        }
        // Until the status forgets the old resource, it would vouch for a new one of the same name.
        self.report.add(Problem::Busy(format!("{name} was deleted outside the cluster, and is being created again")));
        self.report.resource = Some(serde_json::Map::new());
        self.books.write_status(self.books.status(self.report), self.memory).await?;
        self.report.problems.pop();
        self.memory.forget_absence();
        self.memory.created = None;
        (self.ledger.identity, self.ledger.created_at, self.ledger.pending, self.ledger.inherited) =
            (None, None, None, None);
        self.ledger.held.clear();
        Ok(None)
    }

    /// One read that misses a resource proves nothing, since AWS lags.
    fn confirm_absence(&mut self, name: &str) -> Result<(), Problem> {
        if self.books.dry_run || self.memory.confirms_absence(self.books.cluster.now()) {
            return Ok(());
        }
        Err(Problem::Busy(format!("{name} was not found; confirming that it is gone")))
    }

    /// Checks the proof that a recorded resource is ours. A deleting object simply has none if it is not.
    async fn verify(&mut self, observed: Observation, inherited: bool, unseen: bool) -> Flow<Option<Observation>> {
        let shown = self.books.object.status["ackResourceMetadata"]["arn"].as_str();
        let same_arn = shown
            .zip(observed.arn(self.reconciler.kind))
            .is_none_or(|(shown, held)| last_segment(shown) == last_segment(held));
        let vouched = self.books.has_finalizer() && (unseen || self.status_shows(&observed.identity));
        let refusal = match observed.owner() {
            Some(_) => self.rival(&observed),
            None if inherited && !same_arn => Some(Problem::Refused(ALREADY_EXISTS.into())),
            None if vouched => None,
            // Only the annotation names it, and anybody can write that.
            None if self.reconciler.settings.adoption_gate => {
                if !self.books.object.is_deleting() {
                    return self.claim(observed, true).await.map(Some);
                }
                None
            }
            None => Some(Problem::Refused(ALREADY_EXISTS.into())),
        };
        match refusal {
            Some(_) if self.books.object.is_deleting() => Ok(None),
            Some(problem) => Err(problem.into()),
            None if inherited && !self.books.object.is_deleting() => {
                self.digest_created_fields(&self.desired(Some(&observed)));
                Ok(Some(observed))
            }
            None => Ok(Some(observed)),
        }
    }

    /// The refusal of a resource that carries another owner's tag, unless the user has asked to take it.
    pub(super) fn rival(&self, observed: &Observation) -> Option<Problem> {
        let owner = observed.owner().filter(|owner| *owner != self.owner)?;
        if self.controls.take_ownership && !self.ledger.took_ownership && !self.books.object.is_deleting() {
            return None;
        }
        let advice = if self.ledger.took_ownership { "remove and set again" } else { "set" };
        let name = observed.name();
        Some(Problem::Refused(format!(
            "{name} is owned by {owner}; to take it, {advice} annotation {TAKE_OWNERSHIP}: \"true\""
        )))
    }

    async fn locate_unrecorded(&mut self) -> Flow<Located> {
        let (desired, deleting) = (self.desired(None), self.books.object.is_deleting());
        let adopting = self.controls.adoption.is_some() && !deleting;
        let named = if adopting { self.adoption_identity()? } else { None };
        let asked = named.is_some();
        if !asked && !deleting && !self.ledger.is_bound() && !self.can_create(&desired) {
            return self.wait_for_spec(&desired);
        }
        let mut found = self.candidates(named.clone(), desired).await?;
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
            if asked && !self.reconciler.kind.create.unique && !self.ledger.is_bound() {
                self.confirm_absence(&name)?;
            }
            return Ok(Located::Nothing);
        };
        let tagged_at_create = self.reconciler.kind.tags.as_ref().is_some_and(|tags| tags.create.is_some());
        let refusal = match (observed.owner(), &self.ledger.intent) {
            (Some(_), _) => self.rival(&observed),
            (None, Some(_)) if !tagged_at_create => None,
            (None, Some(intent)) if self.may_lag(intent.at) && !adopting => {
                return Err(Problem::Busy(format!(
                    "{} exists, and does not show this object's owner tag yet",
                    observed.name()
                ))
                .into());
            }
            (None, _) => (!adopting).then(|| Problem::Refused(ALREADY_EXISTS.into())),
        };
        match refusal {
            Some(_) if deleting => return self.books.release().await.map(|()| Located::Nothing),
            Some(problem) => return Err(problem.into()),
            None => {}
        }
        let ours = observed.owner() == Some(&self.owner)
            || (observed.owner().is_none() && self.ledger.intent.is_some() && !tagged_at_create);
        let adopts = adopting && (!ours || self.controls.adoption == Some(Adoption::Adopt));
        let observed = self.claim(observed, adopts).await?;
        if !deleting && !adopts {
            self.check_names(&observed.identity)?;
        }
        Ok(Located::Owned(Box::new(observed)))
    }

    /// The live resources that the object could stand for.
    async fn candidates(&self, asked: Option<Identity>, desired: Desired) -> Flow<Vec<Observation>> {
        let (kind, reader) = (self.reconciler.kind, self.reader());
        let intended = self.ledger.intent.as_ref().and_then(|intent| intent.identity.clone());
        let mut identities: Vec<_> = intended.into_iter().chain(asked.clone()).collect();
        let only_asked =
            asked.is_some() && (self.controls.adoption == Some(Adoption::Adopt) || self.controls.read_only);
        let named = self.named_identity(&desired);
        // A target that is not ready, or is being deleted, still says where to look.
        let mut spec = desired.spec;
        fill_in(&mut spec, &self.resolved.spec);
        if !only_asked {
            identities.extend(named);
            if let Some(Hook::Identify(identify)) = self.reconciler.hook(&kind.hooks.identify) {
                identities.extend(identify(reader, &spec).await?);
            }
        }
        identities.dedup();
        let is_real = |identity: &&Identity| !identity.values().any(|value| value.contains(UNKNOWN));
        for identity in identities.iter().filter(is_real) {
            if let Some(observed) = reader.observe(identity).await?.filter(|observed| !observed.phase.is_over()) {
                return Ok(vec![observed]);
            }
        }
        let keys = kind
            .identity
            .iter()
            .filter_map(|key| Some((key.name.clone(), key.field.as_ref()?.texts(&spec).next()?.to_owned())));
        let known: Identity = keys.collect();
        let all_known = known.len() == kind.identity.iter().filter(|key| key.field.is_some()).count();
        if only_asked || !all_known || !is_real(&&known) {
            return Ok(Vec::new());
        }
        let bindings = Bindings { owner: &self.owner, spec: &spec, ..Bindings::new(self.session.scope(), &known) };
        let is_known = |search: &&Search| !bindings.input(&search.read.call).to_string().contains(UNKNOWN);
        let searches = kind.searches.iter().filter(is_known).map(|search| reader.search(search, bindings));
        let mut found = futures::future::try_join_all(searches).await?.concat();
        found.sort_by(|left, right| left.identity.cmp(&right.identity));
        found.dedup_by(|left, right| left.identity == right.identity);
        Ok(found)
    }

    /// The resource of a read-only object, whoever owns it.
    pub(super) async fn locate_read_only(&mut self) -> Flow<Observation> {
        let desired = self.desired(None);
        let known = match self.ledger.identity.clone() {
            None => self.adoption_identity()?.or_else(|| self.status_identity()),
            recorded => recorded,
        };
        if known.is_none() && !desired.blocked.is_empty() {
            return self.wait_for_spec(&desired);
        }
        let name = known.as_ref().map_or_else(|| "nothing identifies it".into(), name_of);
        let adopts = self.controls.adoption == Some(Adoption::Adopt);
        let mut found = self.candidates(known, desired).await?;
        let Some(observed) = found.pop().filter(|_| found.is_empty()) else {
            return Err(Problem::Failed(format!(
                "{} resource not found: {name}",
                if adopts { "adopted" } else { "read-only" }
            ))
            .into());
        };
        if adopts && self.ledger.identity.is_none() {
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
        Err(Stop::Reported)
    }
}
