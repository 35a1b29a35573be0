//! What was sent for a field that AWS never returns, or cannot change.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) enum Sent {
    /// The field's value was not known when the resource was claimed, so the first one that is counts as sent.
    #[serde(rename = "?")]
    Unknown,
    /// A write has begun, so the field differs from any value until one has succeeded.
    #[serde(rename = "!")]
    BeingWritten,
    /// The field was unset, where AWS would show that just as it shows some values.
    #[serde(rename = "-")]
    Nothing,
    /// A digest of the value. If that names Secrets which could be read, a dot and a stamp of their values follow.
    #[serde(untagged)]
    Value(String),
}

impl Sent {
    pub fn with_stamp(digest: String, stamp: Option<String>) -> String {
        stamp.map_or(digest.clone(), |stamp| format!("{digest}.{stamp}"))
    }

    /// Whether `digest` tells what this could not, and so takes its place without a write.
    pub fn is_completed_by(&self, digest: Option<&str>) -> bool {
        match self {
            Self::Unknown => true,
            Self::BeingWritten | Self::Nothing => false,
            Self::Value(sent) => digest.and_then(|it| it.split_once('.')).is_some_and(|(stamped, _)| stamped == sent),
        }
    }

    /// Whether a value with this digest is what was sent. A field that is unset has neither. Stamps count only where
    /// both have one, so that a Secret that cannot be read is not taken for a new value.
    pub fn is(sent: Option<&Self>, digest: Option<&str>) -> bool {
        match sent {
            None | Some(Self::Nothing) => digest.is_none(),
            Some(Self::Value(sent)) => {
                digest.is_some_and(|digest| match (sent.split_once('.'), digest.split_once('.')) {
                    (Some((stamped, _)), None) => stamped == digest,
                    (None, Some((stamped, _))) => stamped == sent,
                    _ => sent == digest,
                })
            }
            Some(Self::Unknown | Self::BeingWritten) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_keeps_its_stored_text() {
        let text = r#"["?","!","-","ab"]"#;
        let states = [Sent::Unknown, Sent::BeingWritten, Sent::Nothing, Sent::Value("ab".into())];
        assert_eq!(serde_json::from_str::<Vec<Sent>>(text).unwrap(), states);
        assert_eq!(serde_json::to_string(&states).unwrap(), text);
    }
}
