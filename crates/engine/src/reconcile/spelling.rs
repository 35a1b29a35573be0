//! Remembers how AWS spells the documents that were written.

use tack_api::description::{Action, Path};

use super::Reconcile;
use crate::decide::spelling::{Documents, accept, is_document};
use crate::desired::Desired;
use crate::interface::peer::Readiness;
use crate::observe::observation::Observation;
use crate::plan::RoutePlan;
use crate::state::Spelling;

impl Reconcile<'_, '_> {
    fn documents(&self, path: &Path, desired: &Desired, observed: &Observation) -> Option<Documents> {
        let kind = self.reconciler.kind;
        let wanted = desired.given(kind, path).filter(|_| kind.field(path).is_some_and(|it| is_document(kind, it)))?;
        Some(Documents::new(kind.node(path), wanted, self.comparison(desired, observed).observed(path.as_str())))
    }

    pub(super) fn note_created_documents(&mut self, desired: &Desired) {
        let kind = self.reconciler.kind;
        let sent = kind.fields.iter().filter(|field| field.create.is_some() && is_document(kind, field));
        let record =
            |path: &Path| Some(Documents::new(kind.node(path), desired.given(kind, path)?, &().into()).at_create());
        self.state.spellings = sent.filter_map(|field| Some((field.path.clone(), record(&field.path)?))).collect();
    }

    /// The fields that a route sends, and so AWS may spell anew: those that differ, and those that it carries along
    /// unless their spelling is known.
    pub(super) fn sent_fields(&self, planned: &RoutePlan<'_>) -> Vec<Path> {
        let Some(Action::Set(setter)) = planned.route.and_then(|route| route.action.as_ref()) else {
            return planned.paths.clone();
        };
        let is_known = |path: &Path| matches!(self.state.spellings.get(path), Some(Spelling::Learned { .. }));
        let carried = setter.assignments.iter().filter(|it| it.carry).map(|it| &it.field);
        let unchanged = carried.filter(|path| !planned.paths.contains(path) && !is_known(path));
        planned.paths.iter().chain(unchanged).cloned().collect()
    }

    /// This has to be saved before the write. Afterwards, nothing would show what AWS held before it.
    pub(super) fn note_documents_before_write(&mut self, paths: &[Path], desired: &Desired, observed: &Observation) {
        for path in paths {
            let earlier = self.state.spellings.remove(path);
            let record = self.documents(path, desired, observed).map(|documents| documents.before_write(earlier));
            self.state.spellings.extend(record.map(|record| (path.clone(), record)));
        }
    }

    pub(super) fn note_documents_accepted(&mut self, paths: &[Path]) {
        let now = self.now();
        let written = self.state.spellings.iter_mut().filter(|(path, _)| paths.contains(path));
        written.for_each(|(_, record)| accept(record, now));
    }

    pub(super) fn learn_spellings(&mut self, desired: &Desired, observed: &Observation) {
        if self.state.spellings.is_empty() {
            return;
        }
        let is_recent = self.state.created_at.is_some_and(|at| self.may_lag(at));
        let is_new = is_recent && (self.is_unseen() || Readiness::of(&self.writer.object) != Readiness::Ready);
        for (path, record) in std::mem::take(&mut self.state.spellings) {
            let record = match self.documents(&path, desired, observed) {
                Some(documents) => documents.after_read(record, is_new, self.now()),
                None => desired.unknown.contains(&path).then_some(record),
            };
            self.state.spellings.extend(record.map(|record| (path, record)));
        }
    }
}
