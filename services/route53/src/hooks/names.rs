//! Domain names and zone IDs, as Route 53 spells them.

use tack_runtime::hooks::Refusal;

const ZONE_PREFIX: &str = "/hostedzone/";

pub fn bare_id(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

pub fn zone_id(id: &str) -> String {
    format!("{ZONE_PREFIX}{}", bare_id(id))
}

/// Each byte that a text stands for, and whether it was written as an escape such as `\052`.
pub fn unescaped(text: &str) -> impl Iterator<Item = (u8, bool)> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        let (found, after) = match rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', after @ ..] => {
                (((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), true), after)
            }
            [byte, after @ ..] => ((*byte, false), after),
            [] => return None,
        };
        rest = after;
        Some(found)
    })
}

/// In lower case, with an escape for all but letters, digits, `-`, `_` and the dots between labels.
pub fn spelt(name: &str) -> Result<String, Refusal> {
    // Escaping these would make a valid name that nobody meant.
    if let Some(odd) = name.chars().find(|it| !it.is_ascii_graphic()) {
        let advice = "write an international name in Punycode, and any other such character as an octal escape";
        return Err(Refusal(format!("has the character {odd:?}, which Route 53 does not take; {advice}")));
    }
    let spell = |(byte, is_escape): (u8, bool)| match byte.to_ascii_lowercase() {
        b'.' if !is_escape => ".".to_owned(),
        plain @ (b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_') => char::from(plain).into(),
        other => format!("\\{other:03o}"),
    };
    Ok(unescaped(name).map(spell).collect())
}

/// A name that is whole, whether or not it was written with its last dot.
pub fn whole(name: &str) -> Result<String, Refusal> {
    Ok(spelt(name.strip_suffix('.').unwrap_or(name))? + ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_name_gives_route_53s() {
        let cases = [
            ("*.Apps", r"\052.apps"),
            (r"\052.\101pps.", r"\052.apps."),
            ("0/26._sip-x", r"0\05726._sip-x"),
            (r"a\056b\040c", r"a\056b\040c"),
            (r"a\9\400\", r"a\1349\134400\134"),
        ];
        for (written, expected) in cases {
            assert_eq!(spelt(written).unwrap(), expected);
            assert_eq!(spelt(expected).unwrap(), expected);
        }
        assert!(spelt("bücher").is_err() && spelt("www ").is_err());
    }
}
