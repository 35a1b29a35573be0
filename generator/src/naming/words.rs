//! The AWS SDK's two casing algorithms, which do not agree on where words end.

/// Inside a word that starts with one of these, a capital does not start a new word.
const UNBROKEN: [&str; 7] = ["ipv4", "ipv6", "sigv4", "mib", "gib", "kib", "ttl"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    /// Case changes alone.
    Plain,
    /// Also keeps `ARNs` and `IPv6` whole.
    Initialisms,
    /// Also keeps `GiB` whole, and splits an all-lower-case name after a digit.
    Snake,
}

/// The ASCII words of `name`, in their own letter case.
pub(super) fn words(name: &str, rules: Rules) -> Vec<&str> {
    let split_after_digit = rules == Rules::Snake && !name.bytes().any(|byte| byte.is_ascii_uppercase());
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut rest = run;
        while !rest.is_empty() {
            let ends = |&at: &usize| ends_at(rest.as_bytes(), at, rules, split_after_digit);
            let (word, after) = rest.split_at((1..rest.len()).find(ends).unwrap_or(rest.len()));
            words.push(word);
            rest = after;
        }
    }
    words
}

/// Whether the word that starts `text` ends before the byte at `at`.
fn ends_at(text: &[u8], at: usize, rules: Rules, split_after_digit: bool) -> bool {
    let (word, rest) = text.split_at(at);
    let (Some(last), [next, after @ ..]) = (word.last(), rest) else { return false };
    if !next.is_ascii_uppercase() {
        return split_after_digit && last.is_ascii_digit() && next.is_ascii_lowercase();
    }
    if !last.is_ascii_uppercase() {
        let unbroken = |known: &&str| {
            at < known.len()
                && text.get(..known.len()).is_some_and(|start| start.eq_ignore_ascii_case(known.as_bytes()))
        };
        return rules != Rules::Snake || !UNBROKEN.iter().any(unbroken);
    }
    match after {
        [b's', more @ ..] if rules != Rules::Plain => more.first().is_some_and(u8::is_ascii_lowercase),
        [b'v', digit, ..] if rules != Rules::Plain && digit.is_ascii_digit() => false,
        _ => after.first().is_some_and(u8::is_ascii_lowercase),
    }
}

/// The SDK's spelling of a field, method or module: `MemoryGiBPerVCpu` gives `memory_gib_per_v_cpu`.
pub fn snake(name: &str) -> String {
    words(name, Rules::Snake).join("_").to_ascii_lowercase()
}

/// The SDK's spelling of a type or variant: `VirtualMFADevice` gives `VirtualMfaDevice`.
pub fn pascal(name: &str) -> String {
    words(name, Rules::Plain).into_iter().map(|word| capitalised(&word.to_ascii_lowercase())).collect()
}

pub(super) fn capitalised(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case_is_the_sdks() {
        for (name, expected) in [
            ("CreateSAMLProvider", "create_saml_provider"),
            ("VCpuCount", "v_cpu_count"),
            ("ProviderARNs", "provider_arns"),
            ("IPv6Address", "ipv6_address"),
            ("MemoryGiBPerVCpu", "memory_gib_per_v_cpu"),
            ("MD5OfBody", "md5_of_body"),
            ("s3objectKey", "s3object_key"),
            ("s3key", "s3_key"),
            ("max-results", "max_results"),
            ("", ""),
        ] {
            assert_eq!(snake(name), expected);
        }
    }

    #[test]
    fn pascal_case_is_the_sdks() {
        for (name, expected) in
            [("VirtualMFADevice", "VirtualMfaDevice"), ("statusType", "StatusType"), ("ProviderARNs", "ProviderArNs")]
        {
            assert_eq!(pascal(name), expected);
        }
    }
}
