//! Faults that come from the world around a resource: a neighbour, quotas, and AWS's lags, whims and spellings.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};
use tack_api::description::{Action, Kind, Members, Path, Route};
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY, SHARED_FIELDS};
use tack_engine::{Aws, AwsError, ErrorClass, Identity, ObjectKey, recorded_identity};

use crate::cases::{Case, Phase};
use crate::cluster::merge;
use crate::evidence::holdings;
use crate::respelling::documents;
use crate::stage::Taped;
use crate::tape::{Channel, Entry, Fault, Outside, Point};

/// Whatever the neighbour adds has this word in it.
const NEIGHBOUR: &str = "neighbour";
const MISS: Duration = Duration::from_secs(20);
const REJECTION: Duration = Duration::from_secs(20);
const LAG: Duration = Duration::from_secs(60);

/// The resource under test, and what has happened to it in this run.
pub struct Surroundings {
    kind: Kind,
    key: ObjectKey,
    /// The members that the neighbour adds, as a spec.
    marked: Value,
    /// What AWS held of the neighbour's once it had acted.
    theirs: BTreeSet<String>,
    misses_until: Duration,
    lags_until: Duration,
    /// An operation that is rejected, and until when.
    rejected: (String, Duration),
    /// An add that never fits.
    too_large: Option<(String, Value)>,
}

impl Surroundings {
    pub fn of(case: &Case<'_>) -> Self {
        Self {
            kind: case.kind.clone(),
            key: case.key.clone(),
            marked: case.parts.get("neighbour").cloned().unwrap_or(json!({})),
            theirs: BTreeSet::new(),
            misses_until: Duration::ZERO,
            lags_until: Duration::ZERO,
            rejected: Default::default(),
            too_large: None,
        }
    }
}

/// The route that `operation` adds members for, if that makes room under a quota.
pub fn quota_route<'k>(kind: &'k Kind, operation: &str) -> Option<(&'k Route, &'k Members)> {
    kind.routes.iter().find_map(|route| match &route.action {
        Some(Action::Members(calls)) if calls.add.operation == operation && !calls.make_room_on.is_empty() => {
            Some((route, &**calls))
        }
        _ => None,
    })
}

/// The points of these faults, in a phase that made these calls.
pub fn points(kind: &Kind, phase: &Phase, entries: &[Entry]) -> Vec<Point> {
    let mut points = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let (is_main_read, has_quota) =
            (entry.name == kind.read.call.operation, quota_route(kind, &entry.name).is_some());
        let writes = entry.channel == Channel::AwsWrite;
        // No controller can save a tag that arrives between its read and a call that replaces all tags.
        let replaces_tags = kind.tags.iter().any(|tags| tags.remove.is_none() && tags.add.operation == entry.name);
        let faults = [
            (Outside::Neighbour, kind.tags.is_some() && (is_main_read || writes) && !replaces_tags),
            (Outside::Miss, is_main_read),
            (Outside::Quota, has_quota),
            (Outside::FullQuota, has_quota && matches!(phase, Phase::Edit(..))),
            (Outside::Rejection, writes && !kind.errors.terminal.is_empty()),
            (Outside::Respelling, writes && !documents(kind, &entry.name, &entry.input).is_empty()),
            (Outside::SlowWrite, entry.changed_aws()),
        ];
        let due = faults.into_iter().filter(|(_, applies)| *applies);
        let missed = |fault| (fault == Outside::SlowWrite).then_some(at);
        points.extend(due.map(|(fault, _)| Point { at, fault: Fault::Outside(fault), missed: missed(fault) }));
    }
    points
}

fn rejection(code: &str) -> AwsError {
    AwsError { code: code.replace('*', ""), message: "injected".into(), class: ErrorClass::Rejected }
}

impl Taped {
    /// Brings `fault` about. Gives the reply, if the call is not to reach the emulator.
    pub async fn interfere(
        &self,
        fault: Option<Outside>,
        operation: &str,
        input: &Value,
    ) -> Option<Result<Value, AwsError>> {
        if fault == Some(Outside::Neighbour) {
            self.let_neighbour_in().await;
        }
        let (now, mut surroundings) = (self.store.lock().elapsed, self.surroundings.lock());
        let Surroundings { kind, misses_until, lags_until, rejected, too_large, .. } = surroundings.as_mut()?;
        match fault {
            Some(Outside::Miss) => *misses_until = now + MISS,
            Some(Outside::FullQuota) => *too_large = Some((operation.into(), input.clone())),
            Some(Outside::Rejection) => *rejected = (operation.into(), now + REJECTION),
            Some(Outside::Respelling) => *self.respelled.lock() = documents(kind, operation, input),
            Some(Outside::SlowWrite) => *lags_until = now + LAG,
            _ => {}
        }
        if operation == rejected.0 && now < rejected.1 {
            return Some(Err(rejection(&kind.errors.terminal[0].code)));
        }
        if now < *misses_until && operation == kind.read.call.operation {
            return Some(kind.read.empty_on.first().map_or(Ok(json!({})), |error| Err(rejection(&error.code))));
        }
        let is_over =
            fault == Some(Outside::Quota) || too_large.as_ref().is_some_and(|it| it.0 == operation && it.1 == *input);
        let (_, calls) = quota_route(kind, operation).filter(|_| is_over)?;
        Some(Err(rejection(&calls.make_room_on[0].code)))
    }

    pub fn reads_lag(&self) -> bool {
        self.surroundings.lock().as_ref().is_some_and(|it| self.store.lock().elapsed < it.lags_until)
    }

    /// Whether a fault that lasts for some time is under way.
    pub fn is_disturbed(&self) -> bool {
        let end = self.surroundings.lock().as_ref().map(|it| it.misses_until.max(it.lags_until).max(it.rejected.1));
        end.is_some_and(|end| self.store.lock().elapsed < end)
    }

    /// The neighbour's calls are those that Tack would plan for its tag and members.
    async fn let_neighbour_in(&self) {
        let Some((kind, key, marked, identity)) = self.subject() else { return };
        let mut spec = self.held(&kind, &identity).await;
        merge(&mut spec, &marked);
        if let Some(form) = &kind.tags {
            let tag = form
                .pair
                .as_ref()
                .map_or(json!({NEIGHBOUR: "x"}), |(key, value)| json!([{key: NEIGHBOUR, value: "x"}]));
            form.field.set(&mut spec, tag);
        }
        let shared: Vec<_> = marked.as_object().into_iter().flatten().map(|(name, _)| format!("spec.{name}")).collect();
        let annotations = json!({
            ADOPTION_POLICY: "adopt-or-create", ADOPTION_FIELDS: json!(identity).to_string(), SHARED_FIELDS: shared.join(","),
        });
        let steps =
            self.plan_elsewhere(&kind, &key, &json!({"metadata": {"annotations": annotations}, "spec": spec})).await;
        // A resource that has been deleted is not made again for the neighbour's sake.
        let adds = steps.iter().take_while(|step| !kind.is_created_by(&step.operation));
        for step in adds.filter(|step| !step.removal && step.input.to_string().contains(NEIGHBOUR)) {
            // AWS may turn it away, as while an update is under way.
            drop(self.direct.call(&step.operation, &step.input).await);
        }
        let theirs = self.neighbours_holdings(&kind, &identity).await;
        self.surroundings.lock().iter_mut().for_each(|surroundings| surroundings.theirs = theirs.clone());
    }

    /// With its marks taken away, since an adoption leaves marked members out.
    fn subject(&self) -> Option<(Kind, ObjectKey, Value, Identity)> {
        let surroundings = self.surroundings.lock();
        let Surroundings { kind, key, marked, .. } = surroundings.as_ref()?;
        let (identity, mut kind) = (recorded_identity(&kind.kind, self.store.lock().objects.get(key)?)?, kind.clone());
        kind.fields.iter_mut().for_each(|field| field.marks.clear());
        Some((kind, key.clone(), marked.clone(), identity))
    }

    async fn neighbours_holdings(&self, kind: &Kind, identity: &Identity) -> BTreeSet<String> {
        let all = holdings(&kind.spec, &self.held(kind, identity).await);
        all.into_iter().filter(|holding| holding.contains(NEIGHBOUR)).collect()
    }

    /// How many things of the neighbour's there are. It is an error if one has gone while the resource has not.
    pub async fn count_neighbours(&self) -> Result<usize, String> {
        let Some((kind, _, _, identity)) = self.subject() else { return Ok(0) };
        let theirs = self.surroundings.lock().as_ref().map(|it| it.theirs.clone()).unwrap_or_default();
        let left = self.neighbours_holdings(&kind, &identity).await;
        theirs
            .difference(&left)
            .next()
            .map_or(Ok(theirs.len()), |lost| Err(format!("the neighbour has lost spec{lost}")))
    }

    /// What AWS holds in one field.
    pub async fn holdings_of(&self, kind: &Kind, identity: &Identity, field: &Path) -> BTreeSet<String> {
        holdings(kind.node(field), field.get(&self.held(kind, identity).await).unwrap_or(&Value::Null))
    }
}
