//! The types of what calls take and give, as views into the model.

use std::collections::BTreeMap;

use tack_api::description::{Form, Path, Target, Type};

use crate::diagnostics::{At, Diagnostics};
use crate::model::{Member, Model, Shape, ShapeForm};

/// How deep two types are compared. Shapes can contain themselves.
const DEEPEST: usize = 24;

#[derive(Clone, Debug)]
pub enum Ty<'m> {
    Shape(&'m Model, &'m Shape),
    Scalar(Type),
    List(Box<Ty<'m>>),
    Map(Box<Ty<'m>>),
    /// A structure with members of ours, which hide those of the same name in its base.
    Object(Option<Box<Ty<'m>>>, BTreeMap<String, Ty<'m>>),
}

/// Why a value cannot go into a member. It completes a sentence that starts with the value's name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Misfit(String);

/// Where a path led.
#[derive(Clone, Debug)]
pub struct Reached<'m> {
    pub ty: Ty<'m>,
    /// The items of the last list on the way, or at the end.
    pub item: Option<Ty<'m>>,
    pub crosses_list: bool,
    /// The path with `0` after each list on the way, as an input is written.
    pub written: Path,
    pub member: Option<&'m Member>,
}

impl<'m> Reached<'m> {
    /// The type of everything that the path gives.
    pub fn gathered(&self) -> Ty<'m> {
        if self.crosses_list { Ty::List(Box::new(self.ty.innermost())) } else { self.ty.clone() }
    }

    pub fn documentation(&self) -> String {
        let own = self.member.map(|member| member.documentation.as_str()).filter(|text| !text.is_empty());
        own.unwrap_or(self.ty.shape().map_or("", |shape| &shape.documentation)).to_owned()
    }
}

impl<'m> Ty<'m> {
    pub fn empty() -> Self {
        Self::Object(None, BTreeMap::new())
    }

    pub fn named(model: &'m Model, shape: Option<&str>) -> Self {
        shape.and_then(|name| model.shapes.get(name)).map_or_else(Self::empty, |shape| Self::Shape(model, shape))
    }

    /// Reads a type as the hints write it.
    pub fn parse(model: &'m Model, text: &str, at: &At, diagnostics: &Diagnostics) -> Option<Self> {
        let (mut rest, mut wrappers) = (text.trim(), Vec::new());
        while let Some((wrapper, inner)) =
            rest.split_once(" of ").filter(|(wrapper, _)| matches!(*wrapper, "list" | "map") && wrappers.len() < 8)
        {
            wrappers.push(wrapper);
            rest = inner.trim();
        }
        let scalars = ["string", "boolean", "integer", "number", "timestamp", "blob", "document"];
        let inner = match serde_json::from_value(rest.into()) {
            Ok(scalar) if scalars.contains(&rest) => Self::Scalar(scalar),
            _ if model.shapes.contains_key(rest) => Self::named(model, Some(rest)),
            _ => {
                diagnostics.unknown(
                    at,
                    "type",
                    rest,
                    scalars.into_iter().chain(model.shapes.keys().map(String::as_str)),
                );
                return None;
            }
        };
        Some(wrappers.iter().rev().fold(inner, |inner, wrapper| {
            if *wrapper == "list" { Self::List(inner.into()) } else { Self::Map(inner.into()) }
        }))
    }

    pub fn shape(&self) -> Option<&'m Shape> {
        if let Self::Shape(_, shape) = self { Some(shape) } else { None }
    }

    pub fn kind(&self) -> Type {
        match self {
            Self::Scalar(scalar) => *scalar,
            Self::List(_) => Type::List,
            Self::Map(_) => Type::Map,
            Self::Object(..) => Type::Object,
            Self::Shape(_, shape) => match shape.form {
                ShapeForm::String(_) => Type::String,
                ShapeForm::Boolean => Type::Boolean,
                ShapeForm::Integer | ShapeForm::Long => Type::Integer,
                ShapeForm::Float | ShapeForm::Double => Type::Number,
                ShapeForm::Timestamp => Type::Timestamp,
                ShapeForm::Blob => Type::Blob,
                ShapeForm::Document | ShapeForm::Unsupported => Type::Document,
                ShapeForm::List(_) => Type::List,
                ShapeForm::Map { .. } => Type::Map,
                ShapeForm::Structure(_) | ShapeForm::Union(_) => Type::Object,
            },
        }
    }

    /// Of a list or map.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) | Self::Map(item) => Some((**item).clone()),
            Self::Shape(model, Shape { form: ShapeForm::List(item) | ShapeForm::Map { value: item, .. }, .. }) => {
                Some(Self::named(model, Some(item)))
            }
            _ => None,
        }
    }

    /// The items of a list, at any depth, or the type itself.
    pub fn innermost(&self) -> Self {
        // A model could make a list its own item.
        (0..8).fold(self.clone(), |ty, _| ty.item().filter(|_| ty.kind() == Type::List).unwrap_or(ty))
    }

    /// The members of a structure, by their spelling in a CRD.
    pub fn members(&self) -> Vec<(String, Self, Option<&'m Member>)> {
        match self {
            Self::Shape(model, shape) => shape
                .members()
                .iter()
                .map(|it| (it.key.clone(), Self::named(model, Some(&it.shape)), Some(it)))
                .collect(),
            Self::Object(base, own) => {
                let inherited =
                    base.iter().flat_map(|base| base.members()).filter(|(name, ..)| !own.contains_key(name));
                inherited.chain(own.iter().map(|(name, ty)| (name.clone(), ty.clone(), None))).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn with(self, name: &str, member: Self) -> Self {
        Self::Object(Some(Box::new(self)), BTreeMap::from([(name.to_owned(), member)]))
    }

    /// The values that a map's keys may have, if the model lists them.
    fn map_keys(&self) -> &'m [String] {
        let Self::Shape(model, Shape { form: ShapeForm::Map { key, .. }, .. }) = self else { return &[] };
        match model.shapes.get(key).map(|key| &key.form) {
            Some(ShapeForm::String(values)) => values,
            _ => &[],
        }
    }

    /// Follows `path`. An error has the segment that named nothing, and the names that there are.
    pub fn reach(&self, path: &Path) -> Result<Reached<'m>, (String, Vec<String>)> {
        let mut at =
            Reached { ty: self.clone(), item: None, crosses_list: false, written: Path::default(), member: None };
        for segment in path.segments() {
            if at.ty.kind() == Type::List {
                (at.ty, at.crosses_list, at.written) = (at.ty.innermost(), true, at.written.join("0"));
                at.item = Some(at.ty.clone());
            }
            let keys = at.ty.map_keys();
            (at.ty, at.member) = match (at.ty.kind(), at.ty.item()) {
                (Type::Document, _) => (at.ty.clone(), None),
                (Type::Map, Some(value)) if keys.is_empty() || keys.iter().any(|key| key == segment) => (value, None),
                (Type::Map, _) => return Err((segment.into(), keys.to_vec())),
                _ => {
                    let members = at.ty.members();
                    let found =
                        members.iter().find(|(name, ..)| name == segment).map(|(_, ty, member)| (ty.clone(), *member));
                    found.ok_or_else(|| (segment.to_owned(), members.into_iter().map(|(name, ..)| name).collect()))?
                }
            };
            at.written = at.written.join(segment);
        }
        if at.ty.kind() == Type::List {
            at.item = Some(at.ty.innermost());
        }
        Ok(at)
    }

    pub fn has(&self, path: &str) -> bool {
        self.reach(&path.into()).is_ok()
    }

    /// Like [`reach`](Self::reach), reporting a failure. `what` says whose member was looked for.
    pub fn find(&self, path: &Path, what: &str, at: &At, diagnostics: &Diagnostics) -> Option<Reached<'m>> {
        self.reach(path)
            .map_err(|(segment, known)| diagnostics.unknown(at, &format!("member of {what}"), &segment, known))
            .ok()
    }

    /// Something in this type that `other` has no place for.
    pub fn misfit(&self, other: &Ty<'_>) -> Option<String> {
        self.misfit_within(other, DEEPEST)
    }

    fn misfit_within(&self, other: &Ty<'_>, depth: usize) -> Option<String> {
        let same_shape = self.shape().zip(other.shape()).is_some_and(|(own, other)| own.name == other.name);
        let is_text = |kind| matches!(kind, Type::String | Type::Blob | Type::Timestamp);
        match (self.kind(), other.kind()) {
            _ if same_shape || depth == 0 => None,
            (Type::Document, _) | (_, Type::Document) | (Type::Integer, Type::Number) => None,
            (own, other) if is_text(own) && is_text(other) => None,
            // EC2 returns some plain values wrapped, and the engine unwraps them.
            (Type::String, Type::Object) if depth < DEEPEST && other.members().len() == 1 && other.has("value") => None,
            (own, other) if own != other => Some(format!("is {} where AWS has {}", in_words(own), in_words(other))),
            (Type::List | Type::Map, _) => self.item()?.misfit_within(&other.item()?, depth - 1),
            _ => {
                let others = other.members();
                self.members().into_iter().find_map(|(name, ty, _)| {
                    match others.iter().find(|(other, ..)| *other == name) {
                        Some((_, other, _)) => {
                            ty.misfit_within(other, depth - 1).map(|misfit| format!("in `{name}` {misfit}"))
                        }
                        None => Some(format!("has a member `{name}` that AWS lacks there")),
                    }
                })
            }
        }
    }

    /// How a value of this type is written to `member`, or why it cannot be.
    pub fn target(&self, member: &Reached<'_>) -> Result<Target, Misfit> {
        let target = |path: &Path, form| Ok(Target { member: path.clone(), form });
        let (path, wrapped) =
            (&member.written, member.ty.reach(&"value".into()).ok().filter(|_| member.ty.members().len() == 1));
        let Some(misfit) = self.misfit(&member.ty) else { return target(path, Form::AsIs) };
        match (self.kind(), member.ty.kind(), wrapped) {
            (Type::List, _, _) if self.innermost().misfit(&member.ty).is_none() => target(path, Form::First),
            (_, Type::List, _) if self.misfit(&member.ty.innermost()).is_none() => target(&path.join("0"), Form::AsIs),
            (Type::Integer | Type::Boolean, Type::String, _) => target(path, Form::Text),
            (_, _, Some(value)) if self.misfit(&value.ty).is_none() => target(&path.join("value"), Form::AsIs),
            _ => Err(Misfit(misfit)),
        }
    }
}

pub fn in_words(kind: Type) -> &'static str {
    match kind {
        Type::String | Type::Timestamp | Type::Blob => "text",
        Type::Boolean => "a boolean",
        Type::Integer | Type::Number => "a number",
        Type::Document => "a document",
        Type::Object => "a structure",
        Type::List => "a list",
        Type::Map => "a map",
    }
}
