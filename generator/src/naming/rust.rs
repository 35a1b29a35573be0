//! Valid, idiomatic Rust identifiers for any text.

use super::words::{Rules, capitalised, words};

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// A lower-case identifier, changed only if Rust reserves it.
pub fn escape_keyword(identifier: &str) -> String {
    match identifier {
        // These cannot be raw identifiers.
        "crate" | "self" | "super" => format!("{identifier}_"),
        _ if KEYWORDS.contains(&identifier) => format!("r#{identifier}"),
        _ => identifier.to_owned(),
    }
}

/// A field's name: `subnetIDs` gives `subnet_ids`, and `type_` gives `r#type`.
pub fn rust_field(key: &str) -> String {
    let name = super::snake(&key.replace("IPv", "Ipv").replace("ACLID", "AclID"));
    match name.chars().next() {
        None => "field".to_owned(),
        Some(first) if first.is_ascii_digit() => format!("field_{name}"),
        Some(_) => escape_keyword(&name),
    }
}

/// A type's name: `NATGateway` gives `NatGateway`.
pub fn rust_type(name: &str) -> String {
    let name = name.replace("IPv", "Ipv");
    let name: String =
        words(&name, Rules::Initialisms).into_iter().map(|word| capitalised(&word.to_ascii_lowercase())).collect();
    if name == "Self" || !name.starts_with(|c: char| c.is_ascii_alphabetic()) { format!("Type{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_are_idiomatic() {
        assert_eq!(rust_field("subnetIDs"), "subnet_ids");
        assert_eq!(rust_field("amazonProvidedIPv6CIDRBlock"), "amazon_provided_ipv6_cidr_block");
        assert_eq!(rust_field("type_"), "r#type");
        assert_eq!(rust_field("self"), "self_");
        assert_eq!(rust_type("NATGateway"), "NatGateway");
        assert_eq!(rust_type("self"), "TypeSelf");
    }

    proptest! {
        #[test]
        fn any_text_gives_an_identifier(text in ".*") {
            for name in [rust_field(&text), rust_type(&text)] {
                prop_assert!(!KEYWORDS.contains(&name.as_str()));
                let bare = name.trim_start_matches("r#");
                prop_assert!(bare.starts_with(|c: char| c.is_ascii_alphabetic()));
                prop_assert!(bare.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
            }
        }
    }
}
