//! Keeps the passwords in a spec's URLs out of everything that Tack shows.

use serde_json::Value;

/// As SNS shows a password.
const STARS: &str = "****";

/// `text` with the password of each URL in it starred out.
pub(crate) fn redacted(text: &str) -> String {
    let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((scheme, after)) = rest.split_once("://") {
        let url = after.split(|it: char| it.is_whitespace() || it == '"').next().unwrap_or_default();
        shown.extend([scheme, "://"]);
        rest = after;
        if let Some((user, password)) = credentials(url) {
            shown.extend([user, ":", STARS]);
            rest = &after[user.len() + 1 + password.len()..];
        }
    }
    shown + rest
}

/// People paste passwords that hold `/` or `@` without encoding them, so the last `@` counts.
fn credentials(url: &str) -> Option<(&str, &str)> {
    let (user, rest) = url.split_once(':').filter(|(user, _)| !user.contains('/'))?;
    let is_port = rest.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let this_url = rest.split_once("://").map_or(rest, |(before_the_next, _)| before_the_next);
    Some((user, this_url.rsplit_once('@').filter(|_| !is_port)?.0))
}

/// Does the same to every text in `value`.
pub(crate) fn redact(value: &mut Value) {
    match value {
        Value::String(text) if text.contains("://") => *text = redacted(text),
        Value::Array(items) => items.iter_mut().for_each(redact),
        Value::Object(members) => members.values_mut().for_each(redact),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passwords_are_starred_out() {
        let cases = [
            ("https://bot:hunter2@example.com/sns", "https://bot:****@example.com/sns"),
            (r#"from "https://a:p/w@d@h" to "http://b:é@h:1""#, r#"from "https://a:****@h" to "http://b:****@h:1""#),
            ("https://a:one@h,https://b:two@h", "https://a:****@h,https://b:****@h"),
            ("https://example.com:8443/users/a@b.c", "https://example.com:8443/users/a@b.c"),
            ("https://example.com/a:b@c and ops@example.com", "https://example.com/a:b@c and ops@example.com"),
        ];
        for (text, expected) in cases {
            assert_eq!(redacted(text), expected);
        }
    }
}
