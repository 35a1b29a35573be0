//! Holds back what a resource that Tack did not make may lose only with the user's consent.

use std::collections::BTreeSet;

use tack_api::description::Path;

use super::Reconcile;
use crate::decide::consent::{adopted_message, inherited_message, narrowed, remaining};
use crate::desired::Desired;
use crate::observe::observation::Observation;
use crate::plan::{Plan, member_name, plan};
use crate::report::Problem;
use crate::state::FirstContact;

impl<'a> Reconcile<'a, '_> {
    /// Frees whatever the user has agreed to.
    pub(super) fn take_consent(&mut self) {
        let (kind, spec, take) = (self.reconciler.kind, &self.writer.object.spec, self.controls.take_ownership);
        self.state.first_contact = self.state.first_contact.take().and_then(|held| remaining(held, kind, spec, take));
    }

    /// Plans all that needs no consent, and says what is held.
    pub(super) fn plan_with_consent(
        &mut self,
        desired: &mut Desired,
        observed: &Observation,
    ) -> (Plan<'a>, Vec<Problem>) {
        let kind = self.reconciler.kind;
        let whole = plan(kind, &self.comparison(desired, observed));
        let Some(contact) = self.state.first_contact.clone() else { return (whole, Vec::new()) };

        let planned = whole.routes.iter().flat_map(|planned| &planned.paths);
        let unplanned = whole.errors.iter().flat_map(|(fields, _)| fields);
        let mut open: BTreeSet<_> =
            planned.chain(unplanned).chain(&desired.unknown).chain(desired.held.keys()).collect();
        // Lifting one of these annotations later is no consent.
        let is_ignored = |path: &&Path| self.controls.ignored.iter().any(|ignored| path.below(ignored).is_some());
        open.extend(kind.fields.iter().map(|field| &field.path).filter(is_ignored));
        open.extend(self.controls.shared.iter().filter(|_| matches!(contact, FirstContact::Adopted(_))));
        self.state.first_contact = narrowed(contact.clone(), &open);

        let FirstContact::Inherited(fields) = contact else {
            let hold = |(path, members): (&Path, &Vec<_>)| {
                let names: Vec<_> = members.iter().map(|member| member_name(kind.node(path), member)).collect();
                Problem::Held(adopted_message(path, &names))
            };
            return (whole, desired.held.iter().map(hold).collect());
        };
        let (mut held, mut changes) = (Vec::new(), Vec::new());
        for planned in &whole.routes {
            let paths: Vec<_> = planned.paths.iter().filter(|path| fields.contains_key(*path)).collect();
            let names: Vec<_> = paths.iter().map(|path| format!("spec.{path}")).collect();
            changes.extend(
                (!names.is_empty()).then(|| format!("change {} with {}", names.join(", "), planned.operations())),
            );
            held.extend(paths);
        }
        if held.is_empty() {
            return (whole, Vec::new());
        }
        let problem = Problem::Held(inherited_message(&changes.join(", and "), true));
        // A preview shows the calls that consent would let through.
        if self.writer.dry_run {
            return (whole, vec![problem]);
        }
        held.into_iter().for_each(|path| desired.postpone(path));
        (plan(kind, &self.comparison(desired, observed)), vec![problem])
    }
}
