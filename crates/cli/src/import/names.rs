//! Names for imported objects: valid, unique within a kind, and the same from one import to the next.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::Resource;

/// Leaves room for a suffix within a label's 63 characters, so that the name can be a label's value.
const LONGEST: usize = 54;

pub fn choose(resources: &[Resource]) -> Vec<String> {
    let wishes: Vec<_> = resources.iter().map(|it| (it.served.group(), &it.served.kind.kind, wish(it))).collect();
    let mut demand = HashMap::<_, usize>::new();
    wishes.iter().for_each(|wish| *demand.entry(wish).or_default() += 1);
    let mut taken: HashSet<_> = wishes.iter().cloned().collect();
    let mut names = Vec::new();
    for (resource, wish @ (group, kind, plain)) in resources.iter().zip(&wishes) {
        // Each of several with one name gets a suffix, so that none depends on their order.
        let (mut name, mut digest) = (plain.clone(), Sha256::digest(resource.id()));
        while demand[wish] > 1 && !taken.insert((group, kind, name.clone())) {
            name = format!("{plain}-{}", digest.iter().take(4).map(|byte| format!("{byte:02x}")).collect::<String>());
            digest = Sha256::digest(digest);
        }
        names.push(name);
    }
    names
}

/// The name that people know the resource by, or else its ID.
fn wish(Resource { served, found }: &Resource) -> String {
    let keys = served.kind.identity.iter().filter_map(|key| found.identity.get(&key.name));
    let parts: Vec<_> =
        keys.map(|value| if value.contains(['/', ':']) && is_locator(value) { tail(value) } else { value }).collect();
    let is_named = served.kind.identity.iter().all(|key| key.field.is_some());
    let given = [found.spec["name"].as_str(), found.tags.get("Name").map(String::as_str)];
    let candidates = given.into_iter().flatten().filter(|_| !is_named).map(slug);
    let mut candidates = candidates.chain([slug(&parts.join("-"))]);
    candidates.find(|name| !name.is_empty()).unwrap_or_else(|| served.kind.kind.to_lowercase())
}

fn is_locator(value: &str) -> bool {
    value.starts_with("arn:") || value.contains("://")
}

/// The part of an ARN or URL that names the resource.
fn tail(value: &str) -> &str {
    let resource = value.splitn(6, ':').last().unwrap_or(value);
    resource.rsplit('/').next().unwrap_or(resource)
}

fn slug(text: &str) -> String {
    let words: Vec<_> = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_ascii_lowercase().chars().take(LONGEST).collect();
    name.trim_end_matches('-').into()
}
