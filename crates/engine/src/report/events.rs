//! The Events that tell what a reconcile did.

use super::{Problem, Report, redacted};
use crate::interface::Event;
use crate::values::text::shortened;

/// The API server's limit for an Event's message, in bytes, less room for an ellipsis.
const LONGEST_EVENT: usize = 1000;
/// Past this many, the rest is in the log alone.
const MOST_EVENTS: usize = 10;

/// Something that went, or came back.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    /// It was not Tack that had put it there, or not Tack that took it away.
    pub warning: bool,
}

/// What a reconcile has to say.
pub(crate) struct Announcement {
    pub warning: bool,
    reason: &'static str,
    sentences: Vec<String>,
}

impl Announcement {
    /// Nothing is returned unless the reconcile wrote to AWS or failed. A refusal that stands is not repeated:
    /// `status_changed` says whether the status has changed.
    pub fn of(report: &Report, is_deleting: bool, status_changed: bool) -> Option<Self> {
        let is_fresh =
            status_changed || report.write_failed || report.has(|problem| matches!(problem, Problem::Failed(_)));
        let failures: Vec<_> = report.problems.iter().filter(|problem| is_fresh && problem.is_failure()).collect();
        let mut calls: Vec<_> = report.steps.iter().map(|step| step.operation.as_str()).collect();
        calls.dedup();
        let (warnings, notes): (Vec<_>, Vec<_>) = report.notes.iter().partition(|note| note.warning);

        let mut sentences = Vec::from_iter((!calls.is_empty()).then(|| format!("called {}", calls.join(", "))));
        sentences.extend(failures.iter().map(|problem| problem.message().to_owned()));
        sentences.extend(warnings.iter().chain(&notes).map(|note| note.text.clone()));
        let reason = match (failures.is_empty(), is_deleting) {
            (false, _) => "Failed",
            (true, true) => "Deleted",
            (true, false) => "Applied",
        };
        let sentences: Vec<_> = sentences.iter().map(|sentence| redacted(sentence)).collect();
        (!sentences.is_empty()).then_some(Self {
            warning: !(failures.is_empty() && warnings.is_empty()),
            reason,
            sentences,
        })
    }

    pub fn text(&self) -> String {
        self.sentences.join("; ")
    }

    /// As few as hold every sentence.
    pub fn events(&self) -> Vec<Event> {
        let mut messages: Vec<String> = Vec::new();
        for sentence in &self.sentences {
            match messages.last_mut().filter(|last| last.len() + 2 + sentence.len() <= LONGEST_EVENT) {
                Some(last) => last.extend(["; ", sentence]),
                None => messages.push(shortened(sentence, LONGEST_EVENT)),
            }
        }
        let event = |message| Event { warning: self.warning, reason: self.reason, message };
        messages.into_iter().take(MOST_EVENTS).map(event).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_removals_take_several_events_and_the_foreign_ones_come_first() {
        let note = |number: usize| Note { text: format!("removed {number:0>90}"), warning: number == 29 };
        let report = Report { notes: (0..30).map(note).collect(), ..Report::default() };
        let events = Announcement::of(&report, false, false).unwrap().events();
        assert!(events.iter().all(|event| event.warning && event.message.len() <= LONGEST_EVENT));
        assert!(events[0].message.starts_with(&note(29).text));
        assert_eq!(events.iter().map(|event| event.message.matches("removed").count()).sum::<usize>(), 30);
    }
}
