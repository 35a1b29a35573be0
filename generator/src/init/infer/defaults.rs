//! The defaults that a member's documentation states.

use serde_json::Value;
use tack_api::description::Type;

use super::meaning::Slot;

/// How a sentence that gives nothing but the default begins.
const OPENINGS: [&str; 6] =
    ["The default is ", "The default value is ", "Default is ", "Default value is ", "Default: ", "Defaults to "];

/// The default of a switch or an enum. Removing the field goes back to it, which could destroy data if it were a
/// protection, or a number such as a size or a retention.
pub fn stated_default(slot: &Slot<'_>) -> Option<Value> {
    let text = stated(&slot.member.documentation).filter(|_| !slot.key().to_lowercase().contains("protect"))?;
    match slot.ty.kind() {
        Type::Boolean => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        Type::String => slot.values().iter().find(|value| *value == text).map(|value| value.as_str().into()),
        _ => None,
    }
}

/// Most defaults that depend on something else take a second mention to say so.
fn stated(documentation: &str) -> Option<&str> {
    let mut sentences = documentation.lines().flat_map(|line| line.split(". "));
    let text = sentences.find_map(|it| OPENINGS.iter().find_map(|opening| it.trim().strip_prefix(opening)))?;
    let is_alone = documentation.to_lowercase().matches("default").count() == 1;
    is_alone.then(|| text.trim_matches([' ', '.', '`', '"']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_default_that_is_stated_once_and_plainly_counts() {
        assert_eq!(stated("The mode. The default is `fast`. It can be changed."), Some("fast"));
        assert_eq!(stated("The size.\n\nDefault: 5"), Some("5"));
        assert_eq!(stated("For HTTP, the default is 5."), None);
        assert_eq!(stated("The default is 5. For TCP, the default is 10."), None);
    }
}
