//! A planned call, and what the engine has to know about it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tack_engine::Step;

use super::Refusal;
use super::untyped::{decode, encode};

/// One call to AWS. `Input` is the kind's enum of the operations that its hooks may plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Call<Input> {
    /// The operation, with its input.
    pub input: Input,
    /// All else. Its own operation and input are empty.
    marks: Step,
}

impl<Input> Call<Input> {
    /// A call that adds or changes something.
    pub fn new(input: impl Into<Input>) -> Self {
        Self { input: input.into(), marks: Step::default() }
    }

    /// Marks it as taking something away. Finding that gone already is then success.
    pub fn removal(mut self) -> Self {
        self.marks.removal = true;
        self
    }

    /// Marks it as leaving something absent for a while that is wanted both before and after. `plan` warns of it.
    pub fn gap(mut self) -> Self {
        self.marks.gap = true;
        self
    }

    /// Marks it as replacing running machines. `plan` warns of it, and it is not repeated while its outcome is unknown.
    pub fn rollout(mut self) -> Self {
        self.marks.rollout = true;
        self
    }

    /// Marks it as restarting a database or a server. `plan` warns of it.
    pub fn restart(mut self) -> Self {
        self.marks.restart = true;
        self
    }

    /// Marks it as destroying stored data with no way back, such as a delete that skips the final snapshot. `plan`
    /// warns of it.
    pub fn destroys_data(mut self) -> Self {
        self.marks.destroys_data = true;
        self
    }

    /// In a delete hook: it prepares for the delete. The calls after it only show in `plan`, and the hook is asked again
    /// once the resource has been read again.
    pub fn preparation(mut self) -> Self {
        self.marks.prepares = true;
        self
    }

    /// Holds its route back until the resource is ready. Other routes go as soon as the resource is not busy.
    pub fn when_ready(mut self) -> Self {
        self.marks.when_ready = true;
        self
    }

    /// In a route: holds it back, with the calls after it, while there is a reason, which users will see. Unlike
    /// [`PlanError::Wait`](super::PlanError::Wait), this leaves the calls for `plan` to show.
    pub fn waiting(mut self, reason: Option<String>) -> Self {
        self.marks.wait = reason;
        self
    }

    /// On a delete: this error, as `Code` or `Code: part of the message`, means that only AWS can remove the resource,
    /// which it does in time. The object is then let go, with a warning.
    pub fn expires_on(mut self, error: &str) -> Self {
        self.marks.expires_on.push(error.into());
        self
    }

    /// Whether it is marked as a [removal](Self::removal).
    pub fn is_removal(&self) -> bool {
        self.marks.removal
    }

    /// Whether it is marked as a [restart](Self::restart).
    pub fn is_restart(&self) -> bool {
        self.marks.restart
    }

    /// Why it is [waiting](Self::waiting), if it is.
    pub fn wait(&self) -> Option<&str> {
        self.marks.wait.as_deref()
    }

    /// Whether it is marked as a [gap](Self::gap).
    pub fn is_gap(&self) -> bool {
        self.marks.gap
    }
}

impl<Input: DeserializeOwned> TryFrom<Step> for Call<Input> {
    type Error = Refusal;

    fn try_from(mut step: Step) -> Result<Self, Refusal> {
        let tagged = json!({"operation": std::mem::take(&mut step.operation), "input": step.input.take()});
        Ok(Self { input: decode(&tagged)?, marks: step })
    }
}

impl<Input: Serialize> From<Call<Input>> for Step {
    fn from(call: Call<Input>) -> Self {
        let mut tagged = encode(&call.input);
        let operation = tagged["operation"].as_str().unwrap_or_default().into();
        Self { operation, input: tagged["input"].take(), ..call.marks }
    }
}
