//! One kind's lifecycle case, without faults. boto3 is the witness of what AWS shows.

use std::time::Duration;

use serde_json::{Map, Value, json};
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY, DELETION_POLICY};
use tack_engine::{Memory, Trigger, Verdict, items, text};

use crate::cases::{Case, Phase};
use crate::evidence::ending;
use crate::stage::Stage;
use crate::tape::{Channel, Entry};

/// How long AWS is given to carry out a call that the case makes.
const TRANSITION: Duration = Duration::from_secs(60);

pub async fn run(stage: &Stage<'_>, case: &Case<'_>) -> Result<(), String> {
    Life { stage, case }.run().await.map_err(|failure| format!("{}, {failure}", case.kind.kind))
}

struct Life<'a> {
    stage: &'a Stage<'a>,
    case: &'a Case<'a>,
}

impl Life<'_> {
    async fn run(&self) -> Result<(), String> {
        let Self { stage, case } = self;
        stage.prepare(case).await?;
        let without = stage.inventory(case).await;
        for phase in &case.phases {
            let result = match phase {
                Phase::Create(_) => self.create(phase).await,
                Phase::Edit(number, _) => self.edit(phase, &case.parts["edits"][number - 1]).await,
                Phase::Delete => self.delete(&without).await,
            };
            result.map_err(|failure| format!("{phase}: {failure}"))?;
        }
        Ok(())
    }

    /// Also the steps that start from a new resource.
    async fn create(&self, phase: &Phase) -> Result<(), String> {
        let Self { stage, case } = self;
        stage.begin(case, phase);
        self.settle(&case.parts["created"]).await?;
        if !items(&case.parts["drift"]).is_empty() {
            self.repair_drift().await.map_err(|failure| format!("drift: {failure}"))?;
        }
        for patch in items(&case.parts["fixed"]) {
            stage.undone(async || self.refuse(patch).await).await.map_err(|it| format!("fixed {patch}: {it}"))?;
        }
        if !case.parts["adopt"].is_null() {
            stage.undone(async || self.adopt().await).await.map_err(|it| format!("retain and adopt: {it}"))?;
        }
        Ok(())
    }

    async fn repair_drift(&self) -> Result<(), String> {
        let created = &self.case.parts["created"];
        self.interfere(&self.case.parts["drift"])?;
        if items(&self.witness("judge", created)?).is_empty() {
            return Err("it changes nothing that `created` or `tags` would notice".into());
        }
        self.settle(created).await.map(drop)
    }

    async fn refuse(&self, patch: &Value) -> Result<(), String> {
        let Self { stage, case } = self;
        stage.begin(case, &Phase::Edit(0, json!({"spec": patch})));
        stage.aws.tape.rewind(None);
        let outcome = stage.reconcile(case.kind, &case.key, &mut Memory::default(), Trigger::Change).await;
        if let Some(write) = stage.aws.tape.entries().iter().find(|entry| entry.channel == Channel::AwsWrite) {
            return Err(format!("it led to {}", write.name));
        }
        match outcome.map(|outcome| outcome.verdict) {
            Some(Verdict::Terminal) => Ok(()),
            _ => Err(format!("it was not refused: {}", stage.explanation(&case.key))),
        }
    }

    async fn adopt(&self) -> Result<(), String> {
        let Self { stage, case } = self;
        let (fields, created) =
            (self.witness("fill", &case.parts["adopt"])?, self.witness("fill", &case.parts["created"])?);
        stage.begin(case, &Phase::Edit(0, json!({"metadata": {"annotations": {DELETION_POLICY: "retain"}}})));
        stage.begin(case, &Phase::Delete);
        let mut writes = self.writes_until_settled().await?;
        let annotations = json!({ADOPTION_POLICY: "adopt", ADOPTION_FIELDS: fields.to_string()});
        stage.begin(case, &Phase::Create(json!({"metadata": {"annotations": annotations}, "spec": {}})));
        writes.extend(self.settle(&created).await?);
        let other = writes.iter().find(|operation| !operation.contains("Tag") && !operation.contains("Untag"));
        other.map_or(Ok(()), |operation| Err(format!("only tags may change, but it led to {operation}")))
    }

    async fn edit(&self, phase: &Phase, edit: &Value) -> Result<(), String> {
        self.interfere(&edit["before"])?;
        self.stage.begin(self.case, phase);
        let writes = self.settle(&edit["shows"]).await?;
        if writes.is_empty() && self.case.parts["read"].is_null() && edit["annotations"].is_null() {
            return Err("it never reached AWS".into());
        }
        Ok(())
    }

    async fn delete(&self, without: &Value) -> Result<(), String> {
        self.stage.begin(self.case, &Phase::Delete);
        if self.writes_until_settled().await?.is_empty() {
            return Err("the object has gone, but nothing was deleted".into());
        }
        let left = self.stage.inventory(self.case).await;
        if left == *without { Ok(()) } else { Err(format!("the account holds {left}, not {without}")) }
    }

    /// Once the object is ready, AWS must show this, and one more reconcile must write nothing. Gives the writes.
    async fn settle(&self, shows: &Value) -> Result<Vec<String>, String> {
        let writes = self.writes_until_settled().await?;
        let problems = self.witness("judge", shows)?;
        if !items(&problems).is_empty() {
            let problems: Vec<_> = items(&problems).iter().map(text).collect();
            return Err(format!("the object is Ready, but:\n    {}", problems.join("\n    ")));
        }
        ending(self.stage, self.case).await.map(|_| writes)
    }

    async fn writes_until_settled(&self) -> Result<Vec<String>, String> {
        self.stage.aws.tape.rewind(None);
        self.stage.settle(self.case).await?;
        Ok(self.stage.aws.tape.entries().into_iter().filter(Entry::changed_aws).map(|entry| entry.name).collect())
    }

    /// Changes AWS behind the controller's back.
    fn interfere(&self, calls: &Value) -> Result<(), String> {
        items(calls).iter().try_for_each(|call| self.witness("call", call).map(|_| self.stage.advance(TRANSITION)))
    }

    /// Has a part of the case judged, filled in or called. `witness` in `emulator_pipe.py` does that.
    fn witness(&self, how: &str, part: &Value) -> Result<Value, String> {
        let Self { stage, case } = self;
        let objects = stage.store.lock().objects.clone();
        let others: Map<_, _> =
            objects.iter().map(|(key, it)| (format!("{}/{}", key.kind, key.name), json!(it))).collect();
        let mut reply = stage.aws.emulator.ask(json!({
            "do": "witness", "how": how, "part": part, "service": stage.service().name,
            "file": case.file, "tagField": case.kind.tags.as_ref().map(|it| &it.field),
            "object": objects[&case.key], "others": others,
        }));
        match reply["error"].take() {
            Value::String(error) => Err(error),
            _ => Ok(reply["answer"].take()),
        }
    }
}
