//! A user's permissions, which AWS shows as the engine would list them.

use std::collections::BTreeSet;

pub fn grant_the_same(wanted: &str, held: &str) -> bool {
    let (wanted, mut held) = (Grants::of(wanted), Grants::of(held));
    // What a user gets without a word on channels depends on the engine's version.
    if wanted.channels.is_none() {
        held.channels.take_if(|channels| channels.iter().all(|pattern| *pattern == "&*"));
    }
    wanted == held
}

/// What is left once all rules have been applied in order.
#[derive(Default, PartialEq)]
struct Grants<'a> {
    is_on: bool,
    keys: BTreeSet<&'a str>,
    channels: Option<BTreeSet<&'a str>>,
    /// Runs of rules that all allow or all deny. Order counts only between runs.
    commands: Vec<BTreeSet<String>>,
    others: Vec<&'a str>,
}

impl<'a> Grants<'a> {
    fn of(text: &'a str) -> Self {
        let mut grants = Self::default();
        for rule in text.split_whitespace() {
            match rule.to_lowercase().as_str() {
                state @ ("on" | "off") => grants.is_on = state == "on",
                "resetkeys" => grants.keys.clear(),
                "allkeys" | "~*" | "%rw~*" => grants.keys = ["~*"].into(),
                "resetchannels" => grants.channels = Some(BTreeSet::new()),
                "allchannels" | "&*" => grants.channels = Some(["&*"].into()),
                "nocommands" | "-@all" => grants.commands.clear(),
                "allcommands" | "+@all" => grants.commands = vec![["+@all".into()].into()],
                "sanitize-payload" => {}
                _ if rule.starts_with(['~', '%']) => grants.keys.extend([rule]),
                _ if rule.starts_with('&') => grants.channels.get_or_insert_default().extend([rule]),
                command if rule.starts_with(['+', '-']) => grants.add_command(command),
                _ => grants.others.push(rule),
            }
        }
        grants
    }

    fn add_command(&mut self, rule: &str) {
        let allows = |rule: &str| rule.starts_with('+');
        match self.commands.last_mut() {
            Some(run) if run.iter().all(|other| allows(other) == allows(rule)) => run.extend([rule.into()]),
            _ => self.commands.push([rule.into()].into()),
        }
    }
}
