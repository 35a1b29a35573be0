//! Holds each phase's preview against the writes that follow it.

use std::time::Duration;

use serde_json::Value;
use tack_engine::{Step, UNKNOWN};

use crate::cases::{Case, Phase};
use crate::stage::Stage;
use crate::tape::{Channel, Entry};

pub async fn check(stage: &Stage<'_>, case: &Case<'_>) -> Vec<String> {
    let mut failures = Vec::new();
    let live = async {
        stage.prepare(case).await?;
        for phase in &case.phases {
            failures.extend(check_phase(stage, case, phase).await?.map(|failure| format!("{phase}: {failure}")));
        }
        Ok::<_, String>(())
    };
    let stopped = live.await.err();
    failures.into_iter().chain(stopped).map(|failure| format!("{}, {failure}", case.kind.kind)).collect()
}

/// How the plan was wrong, if it was. An error means that the object cannot go on.
async fn check_phase(stage: &Stage<'_>, case: &Case<'_>, phase: &Phase) -> Result<Option<String>, String> {
    // A write that AWS turns away as busy is repeated later, which no plan foretells.
    stage.advance(Duration::from_secs(60));
    stage.begin(case, phase);
    stage.aws.tape.rewind(None);
    let preview = stage.preview(case).await;
    if let Some(write) = stage.aws.tape.entries().iter().find(|entry| entry.channel != Channel::AwsRead) {
        return Err(format!("{phase}: the preview wrote, with {}", write.name));
    }
    stage.settle(case).await.map_err(|failure| format!("{phase}: {failure}"))?;
    let writes: Vec<_> = stage.aws.tape.entries().into_iter().filter(Entry::changed_aws).collect();
    let planned: Vec<_> = preview.steps.iter().map(|step| &step.operation).collect();
    let made: Vec<_> = writes.iter().map(|write| &write.name).collect();
    if planned != made {
        return Ok(Some(format!("planned {planned:?}, but called {made:?}; notes: {:?}", preview.messages)));
    }
    let secrets: Vec<_> = stage.store.lock().secrets.values().cloned().collect();
    let wrong = |(step, mut write): (&Step, Entry)| {
        // A preview makes up no client token.
        if let Some(token) = stage.service().operations.get(&write.name).and_then(|known| known.token.as_ref())
            && token.get(&step.input).is_none()
        {
            token.take(&mut write.input);
        }
        let message = || format!("planned {} with {}, but sent {}", write.name, step.input, write.input);
        (!foretells(&step.input, &write.input, &secrets)).then(message)
    };
    Ok(preview.steps.iter().zip(writes).find_map(wrong))
}

/// Equal, except where the plan cannot know a value or where it hides one, as it does `secrets`.
fn foretells(planned: &Value, sent: &Value, secrets: &[String]) -> bool {
    let agree = |(planned, sent)| foretells(planned, sent, secrets);
    match (planned, sent) {
        (Value::String(text), _) if text.contains(UNKNOWN) => true,
        (Value::String(_), Value::String(text)) if secrets.contains(text) => true,
        (Value::String(placeholder), Value::String(text)) if placeholder.starts_with("(hidden ") => placeholder != text,
        (Value::String(placeholder), Value::String(_)) if placeholder == "(sensitive)" => true,
        (Value::Object(planned), Value::Object(sent)) => {
            planned.keys().eq(sent.keys()) && planned.values().zip(sent.values()).all(agree)
        }
        (Value::Array(planned), Value::Array(sent)) => {
            planned.len() == sent.len() && planned.iter().zip(sent).all(agree)
        }
        _ => planned == sent,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_an_unknown_value_stands_for_another() {
        let sent = json!({"id": "vpc-1", "size": 2});
        assert!(foretells(&json!({"id": UNKNOWN, "size": 2}), &sent, &[]));
        assert!(!foretells(&json!({"id": UNKNOWN, "size": 3}), &sent, &[]));
        assert!(!foretells(&json!({"id": UNKNOWN}), &sent, &[]));
    }

    #[test]
    fn a_placeholder_stands_only_for_the_value_of_a_secret() {
        let (planned, secrets) = (json!(["(key a of Secret default/b)"]), ["hunter2".to_owned()]);
        assert!(foretells(&planned, &json!(["hunter2"]), &secrets));
        assert!(!foretells(&planned, &json!(["something else"]), &secrets));
    }
}
