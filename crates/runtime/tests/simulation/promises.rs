//! What must hold after each write, and once all is calm. The numbers are those of `docs/guarantees.md`.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::names::annotation::STATE;
use tack_api::names::condition::{READY, STALLED, SYNCED};
use tack_engine::{items, text};

use crate::aws::{STRANGER, owner};
use crate::store::is_deleting;
use crate::world::{Process, World};

macro_rules! ensure {
    ($holds:expr, $($broken:tt)*) => {
        if !$holds {
            return Err(format!($($broken)*));
        }
    };
}

/// Which revision a spec, a resource or a call's input has the description of.
fn revision(described: &Value) -> Option<usize> {
    text(&described["description"]).parse().ok()
}

fn condition<'o>(object: &'o Value, name: &str) -> Option<&'o Value> {
    items(&object["status"]["conditions"]).iter().find(|found| found["type"] == name && found["status"] == "True")
}

impl World {
    /// Called before a write to AWS takes effect.
    pub fn check_call(&mut self, process: Process, operation: &str, input: &Value) {
        self.count_write(process);
        self.check(self.judge_call(operation, input));
    }

    pub fn check_object_write(&mut self, process: Process, before: &Value, after: &Value) {
        self.count_write(process);
        let state = |object: &Value| object["metadata"]["annotations"][STATE].clone();
        if state(before) != state(after) {
            let item = self.stack.0.get_mut(text(&after["metadata"]["name"])).unwrap();
            item.has_lost_state |= std::mem::take(&mut item.is_at_risk) && item.saved_in != self.term;
            item.saved_in = if state(after).is_null() { 0 } else { self.term };
        }
        self.check(self.judge_object_write(before, after));
    }

    pub fn record_event(&mut self, process: Process, event: &Value) -> Value {
        self.count_write(process);
        self.check(if event["reason"] == "InternalError" { Err("a reconcile panicked".into()) } else { Ok(()) });
        event.clone()
    }

    fn count_write(&mut self, process: Process) {
        self.writes += 1;
        let leader = self.leader;
        self.check(if leader == Some(process) {
            Ok(())
        } else {
            Err(format!("process {process} writes while {leader:?} leads"))
        });
    }

    fn judge_call(&self, operation: &str, input: &Value) -> Result<(), String> {
        let (id, resources) = (text(&input["id"]), &self.account.resources);
        ensure!(id != STRANGER, "P4: {operation} is sent to a stranger's resource");
        if operation.starts_with("Create") {
            let name = owner(input);
            let is_second = !resources.contains_key(id) && self.account.owned_by(name).next().is_some();
            ensure!(!is_second, "P3: {name} gets a second resource");
            ensure!(self.object(name).is_some(), "P3: {name} gets a resource, and does not exist");
            let network = text(&input["networkID"]);
            ensure!(
                network.is_empty() || resources.contains_key(network),
                "P7: {name} is given {network}, which is gone"
            );
            return Ok(());
        }
        let Some(resource) = resources.get(id) else { return Ok(()) };
        let (name, held) = (owner(resource), revision(resource).unwrap());
        let since = &self.stack.0[name].revisions[held..];
        let has_rule = |spec: &Value| items(&spec["rules"]).contains(&input["rule"]);
        match operation {
            "Delete" => {
                ensure!(
                    self.object(name).is_none_or(is_deleting),
                    "P3: the resource of {name} is deleted, and the object is not"
                );
                let users = resources.values().filter(|other| other["networkID"] == id).map(owner);
                let users: Vec<_> = users.filter(|user| self.object(user).is_some()).collect();
                ensure!(users.is_empty(), "P7: {name} is deleted before {users:?}");
            }
            "Modify" => {
                ensure!(revision(input).is_none_or(|sent| sent >= held), "Modify undoes revision {held} of {name}")
            }
            "AddRule" => ensure!(since.iter().any(has_rule), "AddRule undoes revision {held} of {name}"),
            "RemoveRule" => ensure!(!since.iter().all(has_rule), "P6: RemoveRule undoes revision {held} of {name}"),
            _ => return Err(format!("P2: {operation} is sent for {name}, whose tags nobody has changed")),
        }
        Ok(())
    }

    fn judge_object_write(&self, before: &Value, after: &Value) -> Result<(), String> {
        let (name, status) = (text(&after["metadata"]["name"]), &after["status"]);
        let resource = self.account.owned_by(name).next();
        ensure!(before["spec"] == after["spec"], "P1: the spec of {name} is written");
        ensure!(self.object(name).is_some() || resource.is_none(), "P3: {name} is let go, and its resource is left");
        if before["status"] == *status {
            return Ok(());
        }
        let order: Vec<_> = items(&status["conditions"]).iter().map(|found| text(&found["type"])).collect();
        ensure!((order.first(), order.last()) == (Some(&SYNCED), Some(&READY)), "{name} has conditions {order:?}");
        if condition(after, READY).is_some() {
            let described = (after["metadata"]["uid"].to_string(), status["observedGeneration"].as_u64().unwrap());
            let item = &self.stack.0[name];
            let Some((resource, spec)) = resource.zip(item.applied.get(&described).map(|at| &item.revisions[*at]))
            else {
                return Err(format!("P8: {name} is Ready without a resource, or while it is being deleted"));
            };
            self.compare(name, spec, resource).map_err(|difference| format!("P8: Ready, and {difference}"))?;
        }
        Ok(())
    }

    fn compare(&self, name: &str, spec: &Value, resource: &Value) -> Result<(), String> {
        let item = &self.stack.0[name];
        let rules = |holder: &Value| BTreeSet::from_iter(items(&holder["rules"]).iter().map(ToString::to_string));
        ensure!(
            revision(spec) == revision(resource) && rules(spec) == rules(resource),
            "{name} is {resource}, not {spec}"
        );
        if spec["policy"].is_null() {
            ensure!(text(&resource["policy"]).is_empty() || item.has_lost_state, "{name} still has its policy");
        } else {
            ensure!(spec["policy"] == resource["policy"], "{name} lacks its policy");
        }
        let target = item.target.as_ref().and_then(|target| self.account.owned_by(target).next());
        ensure!(resource["networkID"] == target.unwrap_or(&Value::Null)["id"], "{name} is in another network");
        Ok(())
    }

    /// Whether every object exists, and is Ready or says why it never will be.
    pub fn is_settled(&self) -> Result<(), String> {
        for (name, item) in &self.stack.0 {
            let object = self.object(name).ok_or_else(|| format!("{name} does not exist"))?;
            let status = &object["status"];
            ensure!(
                status["observedGeneration"] == object["metadata"]["generation"],
                "{name} is not answered: {status}"
            );
            let is_as_due = match item.refusal {
                Some(words) => condition(object, STALLED).is_some_and(|found| text(&found["message"]).contains(words)),
                None => condition(object, READY).is_some(),
            };
            ensure!(is_as_due, "{name} has {status}");
            if let Some(resource) = self.account.owned_by(name).next() {
                self.compare(name, &object["spec"], resource)?;
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> Result<(), String> {
        for name in self.stack.0.keys() {
            ensure!(self.object(name).is_none(), "{name} is still there: {}", self.object(name).unwrap()["status"]);
            ensure!(self.account.owned_by(name).next().is_none(), "the resource of {name} is left");
        }
        Ok(())
    }
}
