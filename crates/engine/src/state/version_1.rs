//! Opens the state annotation's first version.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use tack_api::description::{Kind, Path};

use super::{Applied, Held, State, VERSION};
use crate::decide::consent;
use crate::interface::object::Object;

/// The keys that version 2 spells otherwise.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Changed {
    applied: BTreeSet<Path>,
    held: Vec<HeldAtGeneration>,
    inherited: Option<i64>,
}

#[derive(Deserialize)]
struct HeldAtGeneration {
    difference: String,
    generation: i64,
    message: String,
}

pub(super) fn migrate(mut stored: Value, kind: &Kind, object: &Object) -> serde_json::Result<State> {
    let Changed { applied, held, inherited } = Changed::deserialize(&stored)?;
    for key in ["applied", "held"] {
        Path::from(key).take(&mut stored);
    }
    let unedited = held.into_iter().filter(|held| held.generation == object.metadata.generation);
    let with_digest = |HeldAtGeneration { difference, message, .. }| Held {
        difference,
        spec: consent::spec_digest(kind, &object.spec),
        message,
    };
    Ok(State {
        version: VERSION,
        applied: Applied { fields: applied, unrecorded: true, ..Applied::default() },
        held: unedited.map(with_digest).collect(),
        // A later generation may come from a restore as well as from an edit, so it is not taken for consent.
        first_contact: inherited.map(|_| consent::inherited(kind, &object.spec)),
        ..serde_json::from_value(stored)?
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::tests::{annotated, kind};
    use super::*;

    const VERSION_1: &str = r#"{"version":1,"object":"VPC/team/main","cluster":"prod","account":"123456789012","region":"us-west-2","identity":{"vpcID":"vpc-1"},"intent":{"at":5,"token":"t","identity":{"name":"a"}},"createdAt":7,"applied":["description"],"digests":{"ipv6Pool":"ab"},"pending":{"id":"u","operation":"Update","difference":"cd"},"held":[{"difference":"ef","generation":2,"message":"failed"}],"inherited":3,"tookOwnership":true}"#;

    #[test]
    fn version_1_opens_whole() {
        let (kind, mut object) = (kind("VPC"), annotated("main", VERSION_1));
        object.metadata.generation = 2;
        let mut expected: Value = serde_json::from_str(VERSION_1).unwrap();
        expected["version"] = 2.into();
        expected["applied"] = json!({"fields": ["description"], "unrecorded": true});
        expected["held"] =
            json!([{"difference": "ef", "spec": consent::spec_digest(&kind, &object.spec), "message": "failed"}]);
        expected["firstContact"] = json!({"inherited": {}});
        Path::from("inherited").take(&mut expected);
        assert_eq!(json!(State::of(&kind, &object).unwrap()), expected);
    }

    #[test]
    fn a_write_that_was_held_at_an_earlier_generation_is_free() {
        let mut object = annotated("main", VERSION_1);
        object.metadata.generation = 3;
        assert_eq!(State::of(&kind("VPC"), &object).unwrap().unwrap().held, []);
    }
}
