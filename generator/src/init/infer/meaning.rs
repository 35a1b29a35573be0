//! What a member's name says it holds. `TableName`, `Name` and `WorkGroup` may each be "the resource's own name".

use tack_api::description::Type;

use crate::model::{Member, ShapeForm};
use crate::naming::snake;
use crate::resolve::Ty;

/// Which of a thing's handles a member holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Name,
    Id,
    Arn,
    Url,
    /// The name does not say: `Cluster`, `ClusterIdentifier`.
    Any,
    /// A setting that tells the resource from others. Only a member of the same name takes it.
    Natural,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    /// The thing, in lower case, or nothing for the resource itself.
    pub of: Option<String>,
    pub handle: Handle,
}

/// A resource's name in its operations, as in `LogGroup`.
#[derive(Clone, Debug)]
pub struct Noun(pub String);

impl Noun {
    pub fn meaning(&self, member: &str, is_list: bool) -> Meaning {
        let name = snake(member);
        let name = if is_list { singular(name.trim_end_matches("_list")) } else { name };
        let endings = [
            ("name_or_arn", Handle::Any),
            ("name_or_id", Handle::Any),
            ("identifier", Handle::Any),
            ("name", Handle::Name),
            ("id", Handle::Id),
            ("uuid", Handle::Id),
            ("arn", Handle::Arn),
            ("url", Handle::Url),
        ];
        let split = |(ending, handle): (&str, Handle)| {
            let stem = name.strip_suffix(ending).filter(|stem| stem.is_empty() || stem.ends_with('_'))?;
            Some((stem, handle))
        };
        let (stem, handle) = endings.into_iter().find_map(split).unwrap_or((&name, Handle::Any));
        let stem = stem.replace('_', "");
        let is_own = stem.is_empty() || stem == "resource" || self.is_called(&stem);
        Meaning { of: (!is_own).then_some(stem), handle }
    }

    /// Whether `stem` is the noun or its last words.
    pub fn is_called(&self, stem: &str) -> bool {
        let snake = snake(&self.0);
        let words: Vec<_> = snake.split('_').collect();
        (0..words.len()).any(|first| words.get(first..).is_some_and(|last| last.concat() == stem))
    }

    /// Whether `text` is the noun's plural.
    pub fn is_plural(&self, text: &str) -> bool {
        let noun = &self.0;
        let ies = noun.strip_suffix('y').map(|stem| format!("{stem}ies"));
        [Some(format!("{noun}s")), Some(format!("{noun}es")), ies]
            .iter()
            .flatten()
            .any(|it| it.eq_ignore_ascii_case(text))
    }
}

fn singular(name: &str) -> String {
    match name.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => name.strip_suffix('s').unwrap_or(name).to_owned(),
    }
}

/// A member of a structure, with its type.
#[derive(Clone, Debug)]
pub struct Slot<'m> {
    pub member: &'m Member,
    pub ty: Ty<'m>,
}

pub fn slots<'m>(ty: &Ty<'m>) -> Vec<Slot<'m>> {
    ty.members().into_iter().filter_map(|(_, ty, member)| Some(Slot { member: member?, ty })).collect()
}

impl<'m> Slot<'m> {
    pub fn key(&self) -> &'m str {
        &self.member.key
    }

    pub fn is_text(&self) -> bool {
        self.ty.kind() == Type::String
    }

    pub fn is_list(&self) -> bool {
        self.ty.kind() == Type::List
    }

    /// Text, or a list of it.
    pub fn takes_text(&self) -> bool {
        self.ty.innermost().kind() == Type::String
    }

    pub fn is_token(&self) -> bool {
        self.member.idempotency_token || matches!(self.key(), "clientToken" | "clientRequestToken")
    }

    /// A client token that the engine takes for one only if the hints name it.
    pub fn is_unmarked_token(&self) -> bool {
        self.is_text() && !self.is_token() && matches!(self.key(), "idempotencyToken" | "amznClientToken")
    }

    /// Required, and not made up by the SDK.
    pub fn is_needed(&self) -> bool {
        self.member.required && !self.member.idempotency_token
    }

    pub fn meaning(&self, noun: &Noun) -> Meaning {
        noun.meaning(&self.member.name, self.is_list())
    }

    /// The values of an enum, or of a list's items.
    pub fn values(&self) -> &'m [String] {
        match self.ty.innermost().shape().map(|shape| &shape.form) {
            Some(ShapeForm::String(values)) => values,
            _ => &[],
        }
    }

    /// Whether the documentation's first paragraph has this word.
    pub fn says(&self, word: &str) -> bool {
        let opening = self.member.documentation.split("\n\n").next().unwrap_or_default().to_ascii_lowercase();
        opening.replace("resource name", "arn").split(|c: char| !c.is_ascii_alphabetic()).any(|it| it == word)
    }

    /// Whether the member can be given `handle`, by its name or by what its documentation opens with.
    pub fn accepts(&self, own: Handle, handle: Handle) -> bool {
        let says = |word: &str| self.says(word);
        match (own, handle) {
            _ if own == handle => true,
            (Handle::Any | Handle::Id, Handle::Arn) => says("arn") || says("arns"),
            (Handle::Any | Handle::Id, Handle::Name) if says("name") || says("names") => true,
            (Handle::Any, Handle::Id) => {
                says("id") || says("ids") || says("identifier") || !says("name") && !says("arn")
            }
            (Handle::Any, Handle::Name) => !says("id") && !says("arn"),
            (_, Handle::Any) => own != Handle::Arn,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_whose_handle_it_is() {
        let noun = Noun("UserPoolClient".into());
        let meaning = |name, is_list| {
            let Meaning { of, handle } = noun.meaning(name, is_list);
            (of.unwrap_or_default(), handle)
        };
        assert_eq!(meaning("ClientId", false), (String::new(), Handle::Id));
        assert_eq!(meaning("ResourceARN", false), (String::new(), Handle::Arn));
        assert_eq!(meaning("clients", true), (String::new(), Handle::Any));
        assert_eq!(meaning("UserPoolId", false), ("userpool".into(), Handle::Id));
        assert_eq!(meaning("Grid", false), ("grid".into(), Handle::Any));
    }
}
