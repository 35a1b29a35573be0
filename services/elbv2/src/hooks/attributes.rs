//! The attributes of load balancers and target groups.
//!
//! AWS lists every attribute and can remove none. Here one that holds its default counts as absent, so that they can be
//! added and removed as the members of any list are.

use std::collections::BTreeMap;

use tack_runtime::hooks::{OrEmpty, Refusal};

use crate::shapes::{LoadBalancerAttribute, TargetGroupAttribute};

pub trait Attribute: Clone {
    fn new(key: &str, value: &str) -> Self;
    fn parts(&self) -> (&Option<String>, &Option<String>);

    fn pair(&self) -> (&str, &str) {
        (self.parts().0.or_empty(), self.parts().1.or_empty())
    }
}

macro_rules! attribute {
    ($($shape:ty),*) => {$(
        impl Attribute for $shape {
            fn new(key: &str, value: &str) -> Self {
                Self { key: Some(key.into()), value: Some(value.into()) }
            }

            fn parts(&self) -> (&Option<String>, &Option<String>) {
                (&self.key, &self.value)
            }
        }
    )*};
}
attribute!(LoadBalancerAttribute, TargetGroupAttribute);

/// One resource's attributes.
pub struct Attributes<'a, A> {
    pub held: &'a [A],
    pub defaults: BTreeMap<&'static str, &'static str>,
}

impl<A: Attribute> Attributes<'_, A> {
    pub fn holds(&self, pair: (&str, &str)) -> bool {
        self.held.iter().any(|held| held.pair() == pair)
    }

    fn is_default(&self, (key, value): (&str, &str)) -> bool {
        self.defaults.get(key) == Some(&value)
    }

    /// Those that count as present.
    pub fn present(&self) -> Vec<A> {
        let pairs = self.held.iter().map(A::pair);
        pairs.filter(|pair| !self.is_default(*pair)).map(|(key, value)| A::new(key, value)).collect()
    }

    /// `wanted`, without those that ask for a default which AWS holds.
    pub fn unmet(&self, mut wanted: Vec<A>) -> Result<Vec<A>, Refusal> {
        let mut seen = BTreeMap::new();
        for attribute in &wanted {
            let (Some(key), Some(value)) = attribute.parts() else {
                return Err(Refusal("each of spec.attributes needs a key and a value".into()));
            };
            if seen.insert(key, value).is_some_and(|other| other != value) {
                return Err(Refusal(format!("spec.attributes has two values for {key}")));
            }
        }
        wanted.retain(|it| !(self.is_default(it.pair()) && self.holds(it.pair())));
        Ok(wanted)
    }

    /// What to send so that, of those that were `observed`, only `wanted` are left.
    pub fn changes(&self, wanted: &[A], observed: &[A]) -> Result<Vec<A>, Refusal> {
        let mut changes: BTreeMap<_, _> = wanted.iter().map(A::pair).collect();
        for (key, value) in observed.iter().map(A::pair) {
            if !changes.contains_key(key) {
                let unknown = || {
                    Refusal(format!("{key} cannot leave spec.attributes: it is {value:?}, and Tack knows no default"))
                };
                changes.insert(key, self.defaults.get(key).ok_or_else(unknown)?);
            }
        }
        Ok(changes.into_iter().filter(|pair| !self.holds(*pair)).map(|(key, value)| A::new(key, value)).collect())
    }
}
