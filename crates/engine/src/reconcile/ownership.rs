//! Gathers the evidence of who owns a resource, in AWS and in the cluster.

use serde_json::Value;
use tack_api::description::Source;

use super::{Flow, Reconcile};
use crate::Identity;
use crate::decide::ownership::{self, Claim, Found, Recorded, Rival, Tag, Taking};
use crate::desired::Desired;
use crate::desired::controls::Controls;
use crate::interface::object::Object;
use crate::observe::observation::{Observation, Phase};
use crate::report::{ALREADY_EXISTS, Problem};
use crate::state::{State, recorded_identity, resource_key, verified_identity};
use crate::values::bind::last_segment;
use crate::values::text::plain;

impl Reconcile<'_, '_> {
    fn tag_of<'o>(&self, observed: &'o Observation) -> Tag<'o> {
        // A resource that has failed will never show its tags.
        if observed.hides_tags() && observed.phase != Phase::Failed {
            return Tag::Hidden;
        }
        observed.owner().map_or(Tag::Missing, |owner| if owner == self.owner { Tag::Ours } else { Tag::Of(owner) })
    }

    /// Whether the status backs what the state annotation says of `identity`.
    pub(super) fn is_vouched_for(&self, identity: &Identity) -> bool {
        verified_identity(&self.reconciler.kind.kind, &self.writer.object).as_ref() == Some(identity)
            || self.writer.has_finalizer() && (self.is_unseen() || self.status_shows(identity))
    }

    /// The claim on the resource that the state names.
    pub(super) fn claim_on_recorded(&self, observed: &Observation, inherited: bool) -> Claim {
        let (kind, status) = (self.reconciler.kind, &self.writer.object.status);
        let arns = status["ackResourceMetadata"]["arn"].as_str().zip(observed.arn(kind));
        let is_same_arn = arns.is_none_or(|(shown, held)| last_segment(shown) == last_segment(held));
        ownership::of_recorded(Recorded {
            tag: self.tag_of(observed),
            is_namesake: self.is_namesake(observed),
            is_new: self.is_unseen(),
            was_lost: self.state.lost,
            is_vouched_for: is_same_arn && self.is_vouched_for(&observed.identity),
            may_adopt: self.reconciler.settings.adoption_gate && !inherited,
        })
    }

    /// ACK, and the state's first version, kept the unique ID in the status alone.
    fn is_namesake(&self, observed: &Observation) -> bool {
        let kind = self.reconciler.kind;
        let (Some(unique_id), Some(found)) = (&kind.unique_id, observed.unique_id(kind)) else { return false };
        if let Some(recorded) = &self.state.unique_id {
            return ownership::is_namesake(recorded, &found, false);
        }
        let field = kind.status_fields.iter().find(|(_, path)| *path == unique_id.read);
        let shown = field.and_then(|(name, _)| self.writer.object.status.get(name));
        shown.is_some_and(|shown| ownership::is_namesake(&plain(shown), &found, true))
    }

    /// The claim on a resource that was found by name or by a search.
    pub(super) fn claim_on_found(&self, observed: &Observation, is_adopting: bool) -> Claim {
        ownership::of_found(Found {
            tag: self.tag_of(observed),
            create_is_recent: self.state.intent.as_ref().map(|intent| self.is_in_doubt(intent)),
            is_tagged_at_create: self.reconciler.kind.tags.as_ref().is_some_and(|tags| tags.create.is_some()),
            is_adopting,
        })
    }

    /// Why the object may not have the resource, if it may not. `is_new` says that its stored state does not name it.
    pub(super) async fn refusal_of(
        &mut self,
        claim: &Claim,
        observed: &Observation,
        is_new: bool,
    ) -> Flow<Option<String>> {
        let refusal = match claim {
            Claim::Ours | Claim::Free => None,
            Claim::Refused => Some(ALREADY_EXISTS.into()),
            Claim::Contested(rival) => self.refusal_to_take(observed, rival).await?,
            Claim::Unsure => {
                let message = format!("{} exists, and does not show as this object's yet", observed.name());
                return Err(Problem::Busy(message).into());
            }
        };
        if refusal.is_some() || observed.owner().is_some() {
            return Ok(refusal);
        }
        if is_new {
            self.reserve(&resource_key(&self.state.account, &observed.identity))?;
        }
        let (kind, object) = (self.reconciler.kind, &self.writer.object);
        let goes_first =
            |other: &&Object| is_new || ownership::precedence(kind, other) < ownership::precedence(kind, object);
        Ok(self.holders(observed, is_new && kind.tags.is_none()).await?.iter().find(goes_first).map(|other| {
            let (name, namespace, other) = (observed.name(), &other.metadata.namespace, &other.metadata.name);
            format!(
                "{name} is owned by {} {namespace}/{other}; to hand it over, delete that with policy retain",
                kind.kind
            )
        }))
    }

    async fn refusal_to_take(&mut self, observed: &Observation, rival: &Rival) -> Flow<Option<String>> {
        let taking = if !self.controls.take_ownership || self.writer.object.is_deleting() {
            Taking::NotAsked
        } else if !self.reconciler.settings.adoption_gate {
            Taking::Forbidden
        } else if self.state.took_ownership {
            Taking::Spent
        } else {
            Taking::Asked
        };
        let name = observed.name();
        if let Some(refusal) = ownership::refusal_to_take(&name, rival, taking) {
            return Ok(Some(refusal));
        }
        if let Rival::Owner(owner) = rival
            && self.lives_in_another_namespace(owner, observed).await?
        {
            return Ok(Some(format!("{name} is owned by {owner}, and cannot be taken while that object exists")));
        }
        self.taking = Some(rival.clone());
        Ok(None)
    }

    async fn lives_in_another_namespace(&self, owner: &str, observed: &Observation) -> Flow<bool> {
        let (cluster_id, own) = (&self.reconciler.settings.cluster_id, &self.writer.object.metadata.namespace);
        let Some((namespace, name)) = ownership::tenant_of(owner, cluster_id, own) else { return Ok(false) };
        let unknown =
            |cause| Problem::Failed(format!("{} is owned by {owner}, which cannot be read: {cause}", observed.name()));
        let named = self.writer.cluster.find(namespace, name).await.map_err(unknown)?;
        let kind = &self.reconciler.kind.kind;
        if named.is_some_and(|it| recorded_identity(kind, &it).is_none_or(|identity| identity == observed.identity)) {
            return Ok(true);
        }
        // The tag of an object with a very long name ends in a digest, by which nothing can be looked up.
        Ok(self.holders(observed, true).await?.iter().any(|holder| holder.metadata.namespace == namespace))
    }

    /// The other objects that manage the resource.
    pub(super) async fn holders(&self, observed: &Observation, everywhere: bool) -> Flow<Vec<Object>> {
        let (kind, key) = (self.reconciler.kind, resource_key(&self.state.account, &observed.identity));
        let mut holders =
            self.writer.cluster.holders(&key, everywhere).await.map_err(|cause| Problem::Busy(cause.0))?;
        let is_global =
            self.reconciler.service.global || observed.arn(kind).is_some_and(|arn| arn.split(':').nth(3) == Some(""));
        let names_it = |state: State| {
            let is_same = match state.unique_id.zip(observed.unique_id(kind)) {
                Some((recorded, found)) => recorded == found,
                None => state.identity.as_ref() == Some(&observed.identity),
            };
            is_same
                && !state.lost
                && state.cluster == self.state.cluster
                && (is_global || state.region == self.state.region)
        };
        holders.retain(|other| {
            let only_reads = Controls::of(kind, other, self.reconciler.settings).is_ok_and(|it| it.read_only);
            !only_reads && State::of(kind, other).ok().flatten().is_some_and(names_it)
        });
        Ok(holders)
    }

    /// Lets one object at a time look for a name and create it. Some creates succeed on a name that exists.
    pub(super) fn reserve_name(&self, desired: &Desired) -> Result<(), Problem> {
        if let Some(identity) = self.request().named_identity(desired) {
            return self.reserve(&resource_key(&self.state.account, &identity));
        }
        let reads = self.reconciler.kind.searches.iter().map(|search| &search.read);
        let sources = reads.flat_map(|it| {
            it.call.input.iter().map(|(_, source)| source).chain(it.matches.iter().map(|test| &test.is))
        });
        let natural_key: Vec<_> = sources
            .filter_map(|source| if let Source::Spec(path) = source { path.get(&desired.spec).cloned() } else { None })
            .collect();
        if natural_key.is_empty() {
            return Ok(());
        }
        self.reserve(&format!("{}/{}/{}", self.state.account, self.state.region, Value::from(natural_key)))
    }

    fn reserve(&self, resource: &str) -> Result<(), Problem> {
        if self.writer.dry_run {
            return Ok(());
        }
        let busy = |reserved| Problem::Busy(format!("{} {reserved}", self.reconciler.kind.kind));
        self.writer.cluster.reserve(resource).map_err(busy)
    }

    /// Stops if the resource has changed hands since the reconcile located it. The next reconcile says whose it is.
    pub(super) fn check_still_ours(&self, observed: &Observation) -> Flow<()> {
        match self.claim_on_recorded(observed, false) {
            Claim::Contested(rival) if self.taking.as_ref() == Some(&rival) => Ok(()),
            Claim::Contested(_) | Claim::Unsure => {
                Err(Problem::Busy(format!("{} does not show as this object's; reading it again", observed.name()))
                    .into())
            }
            _ => Ok(()),
        }
    }
}
