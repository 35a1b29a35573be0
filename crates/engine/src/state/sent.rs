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
    /// A digest of the value.
    #[serde(untagged)]
    Value(String),
}

impl Sent {
    /// Whether a value with this digest is what was sent. A field that is unset has neither.
    pub fn is(sent: Option<&Self>, digest: Option<&str>) -> bool {
        match sent {
            None => digest.is_none(),
            Some(Self::Value(sent)) => digest == Some(sent),
            Some(Self::Unknown | Self::BeingWritten) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_keeps_its_stored_text() {
        let (text, states) = (r#"["?","!","ab"]"#, [Sent::Unknown, Sent::BeingWritten, Sent::Value("ab".into())]);
        assert_eq!(serde_json::from_str::<Vec<Sent>>(text).unwrap(), states);
        assert_eq!(serde_json::to_string(&states).unwrap(), text);
    }
}
