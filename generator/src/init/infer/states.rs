//! What a resource's states and error codes mean.

use std::collections::BTreeSet;

use super::meaning::{Slot, slots};
use super::resource::{Resource, input};
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::naming::snake;

/// Words for a resource that can be used.
const READY: [&str; 14] = [
    "active",
    "available",
    "complete",
    "completed",
    "created",
    "deployed",
    "enabled",
    "healthy",
    "issued",
    "operational",
    "ready",
    "running",
    "service",
    "succeeded",
];

/// How messages say that there is no such resource.
const MISSING: [&str; 6] = ["not found", "not find", "not exist", "be found", "no such", "NotFound"];

/// Where a record has the edits that AWS is yet to apply.
const PENDING: &str = "pendingModifiedValues";

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Ready,
    /// Stable, but the name does not say that it is good: disabled, draft, stopped.
    Resting,
    Busy,
    Impaired,
    Failed,
    Deleting,
    /// Deleted, but it still holds its name or its data, and may come back. It must not be replaced.
    Ended,
    Gone,
}

pub struct States {
    pub path: String,
    pub hints: Map,
    /// Updates take time, and so one may be refused while another runs.
    pub updates_slowly: bool,
}

fn phase(state: &str) -> Phase {
    let name = snake(state);
    let words: Vec<_> = name.split('_').collect();
    let has = |starts: &[&str]| words.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));
    let moves = has(&["progress", "queued", "requested", "submitted"])
        || words.iter().any(|word| word.ends_with("ing") && *word != "running");
    let ends = has(&["delet", "terminat", "deprovision", "deregist"]);
    if has(&["fail", "error"]) && !moves {
        if has(&["updat", "modif", "rollback"]) { Phase::Impaired } else { Phase::Failed }
    } else if ends {
        let is_over = |word: &&str| ["deleted", "terminated", "deprovisioned", "deregistered"].contains(word);
        if has(&["schedul", "marked", "soft"]) {
            Phase::Ended
        } else if moves {
            Phase::Deleting
        } else if words.iter().all(is_over) || words.len() == 2 && has(&["complete", "succe"]) {
            Phase::Gone
        } else {
            Phase::Busy
        }
    } else if moves {
        Phase::Busy
    } else if has(&["inaccessible", "incompatible", "impaired", "degraded", "unavailable", "unhealthy", "not"])
        || has(&["expired", "revoked", "timed"])
    {
        Phase::Impaired
    } else if words.iter().any(|word| READY.contains(word)) {
        Phase::Ready
    } else {
        Phase::Resting
    }
}

impl<'m> Resource<'m> {
    /// The record's member that holds the state. One that the user sets is a setting instead.
    fn state_member(&self) -> Option<(String, Slot<'m>)> {
        let is_state = |slot: &Slot<'m>| {
            let name = snake(slot.key()).replace('_', "");
            let stem = name.strip_suffix("status").or(name.strip_suffix("state"));
            stem.is_some_and(|stem| stem.is_empty() || stem == "lifecycle" || self.noun.is_called(stem))
        };
        let created = self.created();
        let outer = slots(&self.record)
            .into_iter()
            .find(|slot| is_state(slot) && !created.iter().any(|it| it.key() == slot.key()))?;
        if outer.is_text() {
            return Some((outer.key().to_owned(), outer));
        }
        let inner =
            slots(&outer.ty).into_iter().find(|slot| slot.is_text() && (is_state(slot) || slot.key() == "code"))?;
        Some((format!("{}.{}", outer.key(), inner.key()), inner))
    }

    pub fn states(&self) -> Option<States> {
        let Some((path, slot)) = self.state_member() else { return self.deletion_date() };
        let waiters = self.model.waiters.iter().filter(|waiter| waiter.operation == self.read.name);
        let acceptors = waiters.flat_map(|waiter| &waiter.acceptors);
        let awaited = acceptors.filter(|it| it.path.as_ref().is_some_and(|path| path.ends_with(&slot.member.name)));
        let documentation = &slot.member.documentation;
        let documented = documentation.split(|c: char| !c.is_ascii_alphabetic() && !['_', '-'].contains(&c));
        let documented = documented.filter(|word| {
            word.len() > 4 && word.starts_with(char::is_alphabetic) && *word == word.to_ascii_uppercase()
        });
        let mut values: BTreeSet<&str> = slot.values().iter().map(String::as_str).collect();
        if values.is_empty() {
            values.extend(awaited.map(|acceptor| acceptor.expected.as_str()).chain(documented));
        }
        let is_window = |slot: &Slot<'m>| slot.key().contains("InDays");
        let is_scheduled =
            self.delete.name.starts_with("Schedule") || input(self.model, self.delete).iter().any(is_window);
        let phase = |state: &str| match phase(state) {
            // A deletion that is scheduled takes days, and needs nothing more from the controller.
            Phase::Deleting if is_scheduled && state.to_lowercase().contains("pending") => Phase::Ended,
            Phase::Gone if is_scheduled => Phase::Ended,
            Phase::Resting if state == "INACTIVE" && self.delete.documentation.contains(state) => Phase::Gone,
            phase => phase,
        };
        let with = |wanted: &[Phase]| {
            values.iter().copied().filter(|state| wanted.contains(&phase(state))).collect::<Vec<_>>()
        };
        if with(&[Phase::Ready]).is_empty() && slot.values().is_empty()
            || with(&[Phase::Ready, Phase::Resting]).is_empty()
        {
            return None;
        }
        let is_reason = |slot: &Slot<'m>| {
            let key = slot.key().to_lowercase();
            slot.is_text()
                && ["statusreason", "statusmessage", "statereason", "statemessage", "failurereason", "errormessage"]
                    .iter()
                    .any(|it| key.ends_with(it))
        };
        // Where the state is optional, a resource without one has nothing to wait for.
        let ready = with(&[Phase::Ready, Phase::Resting]).into_iter().chain((!slot.member.required).then_some(""));
        let reasons = slots(&self.record).into_iter().filter(is_reason).map(|slot| slot.key().to_owned());
        let beside = path
            .split_once('.')
            .into_iter()
            .flat_map(|(outer, _)| ["reason", "message"].map(|it| format!("{outer}.{it}")));
        let reasons: Vec<_> = reasons.chain(beside.filter(|path| self.record.has(path))).collect();
        let mut hints = Map::default()
            .with("path", &path)
            .with("ready", ready.collect::<Vec<_>>())
            .with("impaired", with(&[Phase::Impaired]))
            .with("failed", with(&[Phase::Failed]))
            .with("ended", with(&[Phase::Ended]))
            .with("deleting", with(&[Phase::Deleting]))
            .with("gone", with(&[Phase::Gone]))
            .with_some("pending", self.record.has(PENDING).then_some(PENDING))
            .with("reason", reasons);
        if slot.values().is_empty() {
            hints.choice("path", "The model lists no states, so these come from its waiters and documentation. Any other counts as busy.");
        }
        if !with(&[Phase::Ended]).is_empty() {
            hints.choice(
                "ended",
                "Such a resource is reported, and not replaced. A `restore` hook could bring it back.",
            );
        }
        if !with(&[Phase::Resting]).is_empty() {
            hints.choice(
                "ready",
                format!("Taken for ready because nothing is under way: {}.", with(&[Phase::Resting]).join(", ")),
            );
        }
        let updates_slowly = with(&[Phase::Busy])
            .iter()
            .map(|state| state.to_lowercase())
            .any(|it| it.contains("updat") || it.contains("modif"));
        Some(States { path, hints, updates_slowly: updates_slowly || slot.values().is_empty() })
    }

    /// Some resources have no state, but stay listed with the time at which they were deleted.
    fn deletion_date(&self) -> Option<States> {
        let path =
            ["deletedDate", "deletedAt", "deletedTime", "deletionDate"].into_iter().find(|key| self.record.has(key))?;
        let mut hints = Map::default().with("path", path).with("ready", vec![""]).with("ended", vec!["*"]);
        hints.choice(
            "path",
            format!(
                "A resource with any `{path}` is reported, and not replaced. A `restore` hook could bring it back."
            ),
        );
        Some(States { path: path.into(), hints, updates_slowly: false })
    }

    pub fn not_found_codes(&self, operation: &Operation) -> Vec<String> {
        let mut codes = codes_with(&[operation], &["notfound", "nosuch", "notexist", "nonexistent"]);
        // Services that moved from the query protocol still answer with its codes, which their models omit.
        if codes.iter().any(|code| *code == format!("{}DoesNotExist", self.noun.0)) {
            codes.push(format!("*.NonExistent{}", self.noun.0));
        }
        codes
    }

    /// The read's codes for a missing thing. Where one names the resource, those that name something else than a
    /// parent, such as a role, would make a live resource look gone.
    fn codes_of_absence(&self) -> Vec<String> {
        let mut codes = self.not_found_codes(self.read);
        let subject = |code: &str| {
            let code = code.to_lowercase();
            let rest = ["notfound", "doesnotexist"].iter().find_map(|words| code.split_once(words));
            rest.map(|(subject, _)| subject.to_owned()).unwrap_or_default()
        };
        let needed = self.created().into_iter().filter(Slot::is_needed).map(|slot| slot.meaning(&self.noun));
        let parents: Vec<_> =
            needed.chain(self.keys.iter().map(|key| key.meaning.clone())).filter_map(|it| it.of).collect();
        if codes.iter().any(|code| self.noun.is_called(&subject(code))) {
            codes.retain(|code| {
                let subject = subject(code);
                ["", "entity", "resource"].contains(&subject.as_str())
                    || self.noun.is_called(&subject)
                    || parents.iter().any(|parent| subject.ends_with(parent) || parent.ends_with(&subject))
            });
        }
        codes
    }

    /// The codes under which only the message may tell a missing resource from a bad request.
    fn vague_codes(&self, has_own_code: bool) -> Vec<String> {
        let mut vague = codes_with(&[self.read], &["invalid", "validation", "badrequest", "clientexception"]);
        // A service in which some reads model no error at all says so in words, and may in its other reads too.
        let is_silent = |read: &Operation| {
            read.name.starts_with("Describe")
                && read.error_codes.is_empty()
                && input(self.model, read).iter().any(Slot::is_needed)
        };
        if vague.is_empty() && (!has_own_code || self.model.operations.values().any(is_silent)) {
            return vec!["Validation*".into()];
        }
        let says_so = |code: &String| {
            let text = self.model.shapes.get(code).map_or("", |shape| &shape.documentation);
            ["doesn't exist", "does not exist"].iter().any(|words| text.contains(words))
        };
        vague.retain(|code| !has_own_code || says_so(code));
        vague
    }

    /// `writes` are the operations that update the resource.
    pub fn errors(&self, writes: &[&Operation]) -> Map {
        let mut not_found = self.codes_of_absence();
        let is_guessed = not_found.is_empty() && !self.many;
        let has_own_code = !not_found.is_empty();
        let phrases = |code: &String| MISSING.map(|phrase| format!("{code}: {phrase}"));
        if self.main_read().is_some_and(|call| !call.input.is_empty()) {
            not_found.extend(self.vague_codes(has_own_code).iter().flat_map(phrases));
        }
        if !has_own_code {
            not_found.extend(["*NotFound*".into(), "NoSuch*".into()]);
        }
        // Not every model lists the code that its service sends, and these can mean nothing else.
        for usual in
            ["ResourceNotFoundException".to_owned(), "NotFoundException".into(), format!("{}NotFound", self.noun.0)]
        {
            if !not_found.iter().any(|code| *code == usual || code == "*NotFound*") {
                not_found.push(usual);
            }
        }
        let changes = [writes, &[self.delete]].concat();
        let busy = codes_with(&changes, &["inuse", "conflict", "concurrent", "state", "dependencyviolation"]);
        // A role that IAM has not spread yet is refused as an invalid value, and must be tried again.
        let takes_role = self.created().iter().any(|slot| slot.key().to_lowercase().contains("role"));
        let words: &[&str] = if takes_role {
            &["malformed"]
        } else {
            &["malformed", "validation", "invalidparameter", "invalidargument"]
        };
        let terminal = codes_with(&[writes, &[self.create]].concat(), words);
        let mut hints = Map::default().with("notFound", not_found).with("busy", busy).with("terminal", terminal);
        if is_guessed {
            hints.choice(
                "notFound",
                format!("{} models no error for a missing resource. Check what it really answers.", self.read.name),
            );
        }
        hints
    }
}

fn codes_with(operations: &[&Operation], words: &[&str]) -> Vec<String> {
    let codes = operations.iter().flat_map(|operation| &operation.error_codes);
    let fitting = codes.filter(|code| words.iter().any(|word| code.to_lowercase().contains(word)));
    fitting.cloned().collect::<BTreeSet<_>>().into_iter().collect()
}
