//! When two values of a record mean the same.

use std::net::Ipv6Addr;

use super::names;

/// What is equal for two values that mean the same. One that is not understood stands for itself.
pub fn key<'v>(record_type: &str, value: &'v str) -> Result<String, &'v str> {
    meaning(record_type, value).ok_or(value)
}

fn meaning(record_type: &str, value: &str) -> Option<String> {
    match record_type {
        "AAAA" => Some(value.parse::<Ipv6Addr>().ok()?.to_string()),
        // These end in a name, which Route 53 takes as whole even without the last dot.
        "CNAME" | "MX" | "NS" | "PTR" | "SRV" => {
            let words: Vec<_> = value.split_ascii_whitespace().collect();
            let (name, numbers) = words.split_last()?;
            Some(format!("{} {}", numbers.join(" "), names::whole(name).ok()?))
        }
        // After an escaped backslash, digits are no escape.
        "SPF" | "TXT" if !value.contains(r"\\") => {
            let spell = |(byte, is_escape): (u8, bool)| match byte {
                b'"' | b'\\' | b' ' if !is_escape => char::from(byte).to_string(),
                _ => format!("<{byte}>"),
            };
            Some(names::unescaped(value).map(spell).collect())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_addresses_are_compared_by_meaning_and_text_keeps_its_case() {
        let cases = [
            ("CNAME", "Web.Example.com", "web.example.com.", true),
            ("MX", "10  Mail.example.com.", "10 mail.example.com", true),
            ("MX", "10 mail.example.com", "20 mail.example.com", false),
            ("AAAA", "2001:DB8:0::1", "2001:db8::1", true),
            ("TXT", r#""a@b""#, r#""a\100b""#, true),
            ("TXT", r#""Token""#, r#""token""#, false),
            ("TXT", r#""a" "b""#, r#""a\042 \042b""#, false),
            ("TXT", r#""a.""#, r#""a""#, false),
            ("CAA", r#"0 issue "A""#, r#"0 issue "a""#, false),
        ];
        for (record_type, left, right, expected) in cases {
            assert_eq!(key(record_type, left) == key(record_type, right), expected, "{left} and {right}");
        }
    }
}
