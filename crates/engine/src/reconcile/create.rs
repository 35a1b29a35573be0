//! Creates a resource exactly once: the intent is recorded before the call, and the identity right after it.

use serde_json::Value;
use tack_api::description::{Edit, Field, Path};
use tack_api::names::annotation::PAUSED;

use super::update::overlaps;
use super::{Flow, PreviewAction, Reconcile, UNKNOWN};
use crate::Identity;
use crate::decide::absence::{doubt_lasts, rests_on_token};
use crate::decide::applied;
use crate::desired::Desired;
use crate::desired::references::field_filled_by;
use crate::interface::ErrorClass;
use crate::observe::observation::{Observation, name_of};
use crate::plan::{Change, Step, assumed_after_create, carried, create_step};
use crate::report::{Note, Problem};
use crate::state::{Intent, Sent};
use crate::values::text::plain;

impl Reconcile<'_, '_> {
    pub(super) fn can_create(&self, desired: &Desired) -> bool {
        desired.refusals.is_empty()
            && desired.blocked.iter().all(|blocked| blocked.deferred)
            && self.create_refusals(desired).is_empty()
    }

    /// What is wrong with a spec only for as long as there is no resource.
    pub(super) fn create_refusals(&self, desired: &Desired) -> Vec<String> {
        let kind = self.reconciler.kind;
        let lacks = |path| desired.given(kind, &path).is_none() && !desired.unknown.contains(&path);
        let unset =
            kind.references.iter().filter(|reference| reference.required && lacks(field_filled_by(kind, reference)));
        let mut refusals: Vec<_> =
            unset.map(|it| format!("resource reference wrapper or ID required: {},{}", it.fills, it.path)).collect();
        let unnamed = kind.identity.iter().filter(|key| key.default.is_none());
        let unnamed = unnamed.filter_map(|key| key.field.as_ref()).filter(|field| {
            field.texts(&self.resolved.spec).all(str::is_empty)
                && !self.resolved.awaits(field)
                && !kind.references.iter().any(|it| it.fills == field.as_str())
        });
        refusals.extend(unnamed.map(|field| format!("spec.{field} is required")));
        refusals
    }

    /// The wait for the resource of a create whose outcome is unknown.
    pub(super) fn doubt(&self, intent: &Intent) -> Problem {
        let operation = &self.reconciler.kind.create.call.operation;
        let seconds = doubt_lasts(intent.answered, self.reconciler.settings.create_settle).as_secs();
        Problem::Busy(format!(
            "the outcome of {operation} is unknown; looking for the resource for {seconds} seconds before trying again"
        ))
    }

    /// Gives the new resource, or nothing if AWS refused it.
    pub(super) async fn create(&mut self) -> Flow<Option<Observation>> {
        let (kind, desired) = (self.reconciler.kind, self.desired(None));
        if !self.can_create(&desired) {
            return self.wait_for_spec(&desired);
        }
        self.note_desired(&desired);
        if self.controls.paused {
            return Err(Problem::Held(format!("paused by annotation {PAUSED}, so the resource is not created")).into());
        }
        let named = self.request().named_identity(&desired);
        let has_token = self.reconciler.service.has_create_token(kind);
        let in_doubt = self.state.intent.clone().filter(|it| self.is_in_doubt(it) || has_token && rests_on_token(kind));
        if let Some(intent) = in_doubt.as_ref().filter(|it| it.identity != named || !(has_token || kind.create.unique))
        {
            return Err(self.doubt(intent).into());
        }
        let token =
            in_doubt.as_ref().map_or_else(|| format!("{:032x}", fastrand::u128(..)), |intent| intent.token.clone());
        let mut around = Observation::unread(named.clone().unwrap_or_default());
        // A plan shows the create, since what these reads would find may itself be about to change.
        if named.is_some() && !self.writer.dry_run {
            self.read_on_demand(&kind.create.needs, &mut around).await?;
        }
        let step = create_step(self.request(), &desired, &around.record, (!self.writer.dry_run).then_some(&token))?;
        drop(around);
        self.findings.intended = Some(PreviewAction::Create);
        if self.writer.dry_run {
            let given = kind.fields.iter().filter(|field| field.create.is_some());
            let given =
                given.filter_map(|field| Some((field, desired.shown(&field.path, desired.given(kind, &field.path)?))));
            self.report.changes.extend(given.map(|(field, to)| Change {
                field: format!("spec.{}", field.path),
                from: Value::Null,
                to,
            }));
            self.report.steps.push(step.clone());
            let identity = named.or_else(|| self.request().identity_with(|_| Some(UNKNOWN.into()))).unwrap_or_default();
            self.note_sent(&desired, &step);
            let mut assumed = assumed_after_create(kind, &desired, &step, identity);
            // Where the name does not give the ARN, the calls that follow take it from the record.
            if let Some(arn) = kind.unique_id.as_ref().map(|id| &id.read).filter(|id| kind.arn.as_ref() == Some(id)) {
                arn.set(&mut assumed.record, UNKNOWN.into());
            }
            return Ok(Some(assumed));
        }

        let sendable = self.with_secrets(&step)?;
        let before = match &in_doubt {
            Some(intent) => intent.before.clone(),
            None => self.list_before_create(&desired).await?,
        };
        // If saving the intent seems to fail, it may be stored though the call is never sent.
        self.memory.unsent = in_doubt.is_none().then(|| token.clone());
        let (carried, sought) = (self.telltales(&desired, &step, in_doubt.as_ref()), self.sought_by(&desired));
        self.state.intent =
            Some(Intent { at: self.now(), token, carried, identity: named.clone(), answered: false, before, sought });
        match in_doubt {
            None => self.note_sent(&desired, &step),
            // AWS will hold what either attempt sent, and the spec may have changed between them.
            Some(_) => self.state.applied.include(applied::at_create(kind, &desired)),
        }
        self.save().await?;
        self.findings.sent_create = true;
        self.memory.unsent = None;
        self.memory.forget_absence();
        let gone = |what_happened| Note { text: format!("{what_happened}, so it is created again"), warning: true };
        self.report.notes.extend(self.replaces.take().map(gone));
        let reply = match self.call(sendable).await {
            Ok(reply) => reply,
            Err(failure) if failure.error.class == ErrorClass::Unknown => {
                if in_doubt.is_none() && failure.error.code.contains("Unavailable") {
                    self.state.intent.iter_mut().for_each(|intent| intent.answered = true);
                    self.writer.record(&self.state).await?;
                }
                return Err(Problem::Failed(failure.to_string()).into());
            }
            Err(failure) => {
                // While an earlier attempt is in doubt, this rejection may be of its making.
                let problem =
                    if in_doubt.is_some() { Problem::Failed(failure.to_string()) } else { self.judge(&failure) };
                self.report.add(if let Problem::Busy(message) = problem { Problem::Failed(message) } else { problem });
                self.state.intent = in_doubt;
                return self.writer.record(&self.state).await.map(|()| None);
            }
        };
        let assigned =
            self.request().identity_with(|key| key.created.as_ref()?.texts(&reply).next().map(str::to_owned));
        let Some(identity) = assigned.or(named) else {
            return Err(Problem::Failed(format!("{} succeeded, but its reply holds no ID", step.operation)).into());
        };
        if kind.hooks.lookalikes.is_some() && self.was_listed_before(&identity) {
            let (operation, name) = (&step.operation, name_of(&identity));
            let message = format!("{operation} made nothing new, and answered with {name}; to manage that, adopt it");
            self.report.add(Problem::Rejected(message));
            self.state.intent = None;
            return self.writer.record(&self.state).await.map(|()| None);
        }
        let shown = if kind.create.returns_existing { Some(self.prove_created(&identity).await?) } else { None };
        self.memory.created = Some(identity.clone());
        (self.state.identity, self.state.intent, self.state.created_at) =
            (Some(identity.clone()), None, Some(self.now()));
        let unique_id = kind.unique_id.as_ref().and_then(|it| it.created.as_ref()?.get(&reply));
        self.state.unique_id = unique_id.map(|id| plain(id).into_owned());
        self.note_pending_create(&step.operation, &reply);
        self.writer.record(&self.state).await?;
        self.memory.created = None;
        self.report.is_verified = true;

        if shown.is_some() {
            return Ok(shown);
        }
        if kind.create.starts_empty {
            return Ok(Some(assumed_after_create(kind, &desired, &step, identity)));
        }
        let Some(observed) = self.reader().observe(&identity).await? else {
            return Err(
                Problem::Busy(format!("{} was created, and AWS does not show it yet", name_of(&identity))).into()
            );
        };
        // Some creates succeed on a name that exists, and answer with somebody else's resource.
        let claim = self.claim_on_recorded(&observed, false);
        if let Some(refusal) = self.refusal_of(&claim, &observed, false).await? {
            self.report.is_verified = false;
            self.state.forget_resource();
            self.writer.record(&self.state).await?;
            return Err(Problem::Refused(refusal).into());
        }
        Ok(Some(observed))
    }

    /// The resource that a create was answered with, if it has our tag. Otherwise the create stays in doubt, and the
    /// resource is judged as any other that is found.
    async fn prove_created(&mut self, identity: &Identity) -> Flow<Observation> {
        let observed = self.reader().observe(identity).await?;
        if let Some(observed) = observed.filter(|it| it.owner() == Some(&self.owner)) {
            return Ok(observed);
        }
        if let Some(intent) = &mut self.state.intent {
            (intent.identity, intent.answered) = (Some(identity.clone()), true);
        }
        self.writer.record(&self.state).await?;
        Err(Problem::Busy(format!("{} exists, and does not show as this object's yet", name_of(identity))).into())
    }

    /// Notes what a new resource starts with.
    fn note_sent(&mut self, desired: &Desired, step: &Step) {
        let kind = self.reconciler.kind;
        self.digest_created_fields(desired);
        // What the call does not carry is left to the field's route.
        let is_left = |field: &Field| field.edit == Edit::Update && carried(kind, field, desired, step).is_none();
        self.state.digests.retain(|path, sent| *sent == Sent::Unknown || !kind.field(path).is_some_and(is_left));
        let fixed = kind.fields.iter().filter(|field| field.edit == Edit::Fixed && field.create.is_some());
        let fixed = fixed.filter(|field| !kind.identity.iter().any(|key| key.field.as_ref() == Some(&field.path)));
        self.state
            .digests
            .extend(fixed.filter_map(|field| Some((field.path.clone(), Sent::Value(desired.digest_of(kind, field)?)))));
        for field in kind.fields.iter().filter(|field| kind.node(&field.path).holds_hidden() && !is_left(field)) {
            self.set_digest(&field.path, desired);
        }
        // A hook may have put a Secret into another call than the usual one.
        desired.secrets_in(&step.input).for_each(|path| self.set_digest(path, desired));
        self.note_created_documents(desired);
        self.state.applied = applied::at_create(kind, desired);
        let is_about_a_field = |path: &&Path| kind.fields.iter().any(|field| overlaps(&field.path, path));
        self.state.starting = self.controls.ignored.iter().filter(is_about_a_field).cloned().collect();
    }
}
