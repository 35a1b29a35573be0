//! The schema of a spec or status: a finite tree, with the words that describe it.

use std::collections::BTreeMap;

use tack_api::description::{Compare, Node, Path, Type};

use super::types::Ty;
use crate::diagnostics::{At, Diagnostics};
use crate::model::ShapeForm;

/// A field with more nodes than this keeps its deeper parts as free JSON, so that its CRD can still be stored.
const MOST_NODES: usize = 1500;
const DEEPEST: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub r#type: Type,
    pub description: String,
    /// The values that the model lists. They are only described, since AWS adds more.
    pub values: Vec<String>,
    pub members: BTreeMap<String, Schema>,
    pub item: Option<Box<Schema>>,
    pub required: bool,
    pub locked: bool,
    pub compare: Compare,
    pub key: Vec<Path>,
    /// The model's structure that it was spelled out from.
    pub shape: Option<String>,
    /// The type in `tack_api::common` that stands for it.
    pub common: Option<&'static str>,
}

impl Schema {
    pub fn scalar(r#type: Type, description: &str) -> Self {
        Self { r#type, description: description.into(), ..Self::default() }
    }

    pub fn object<const N: usize>(description: &str, members: [(&str, Schema); N]) -> Self {
        let members = members.into_iter().map(|(name, member)| (name.to_owned(), member)).collect();
        Self { members, ..Self::scalar(Type::Object, description) }
    }

    pub fn list(description: &str, item: Schema) -> Self {
        Self { item: Some(Box::new(item)), ..Self::scalar(Type::List, description) }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Spells out a type. Where a shape contains itself, the inner one is free JSON.
    pub fn of(ty: &Ty<'_>, description: String) -> Self {
        let within = |depth| Self::expand(ty, &mut Vec::new(), depth, &mut MOST_NODES.clone());
        let schema = (1..=DEEPEST).rev().find_map(within).unwrap_or_else(|| Self::scalar(Type::Document, ""));
        Self { description, ..schema }
    }

    fn expand(ty: &Ty<'_>, around: &mut Vec<String>, depth: usize, budget: &mut usize) -> Option<Self> {
        *budget = budget.checked_sub(1)?;
        let mut schema = Self::scalar(ty.kind(), "");
        let name = ty.shape().map(|shape| shape.name.clone());
        if let Some(ShapeForm::String(values)) = ty.shape().map(|shape| &shape.form) {
            schema.values.clone_from(values);
        }
        let nests = matches!(schema.r#type, Type::Object | Type::List | Type::Map);
        if nests && (depth == 0 || name.as_ref().is_some_and(|name| around.contains(name))) {
            return Some(Self::scalar(Type::Document, ""));
        }
        schema.shape.clone_from(&name);
        let outer = around.len();
        around.extend(name);
        if let Some(item) = ty.item() {
            schema.item = Some(Box::new(Self::expand(&item, around, depth - 1, budget)?));
        }
        for (key, ty, member) in ty.members() {
            if !matches!(ty.shape().map(|shape| &shape.form), Some(ShapeForm::Unsupported)) {
                let description = member.map(|member| member.documentation.clone()).unwrap_or_default();
                schema.members.insert(key, Self { description, ..Self::expand(&ty, around, depth - 1, budget)? });
            }
        }
        around.truncate(outer);
        Some(schema)
    }

    /// The item of a list or map, at any depth, or the schema itself.
    pub fn innermost(&self) -> &Self {
        self.item.as_deref().map_or(self, Self::innermost)
    }

    pub fn innermost_mut(&mut self) -> &mut Self {
        match self.item {
            Some(ref mut item) => item.innermost_mut(),
            None => self,
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.segments().try_fold(self, |schema, segment| schema.innermost().members.get(segment))
    }

    pub fn at_mut(&mut self, path: &Path) -> Option<&mut Self> {
        path.segments().try_fold(self, |schema, segment| schema.innermost_mut().members.get_mut(segment))
    }

    /// Whether the way to `path` leads through structures only.
    pub fn is_plain_path(&self, path: &Path) -> bool {
        path.segments().try_fold(self, |schema, segment| schema.members.get(segment)).is_some()
    }

    /// Every member at any depth, parents first.
    pub fn descendants(&self, path: &Path) -> Vec<(Path, &Self)> {
        let members = self.innermost().members.iter().map(|(name, member)| (path.join(name), member));
        members.flat_map(|(path, member)| [vec![(path.clone(), member)], member.descendants(&path)].concat()).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.descendants(&Path::default()).into_iter().map(|(path, _)| path.to_string()).collect()
    }

    /// Removes nested members.
    pub fn omit(&mut self, paths: &[String], at: &At, diagnostics: &Diagnostics) {
        for (index, path) in paths.iter().map(Path::new).enumerate() {
            if self
                .at_mut(&path.parent())
                .and_then(|parent| parent.innermost_mut().members.remove(path.name()))
                .is_none()
            {
                diagnostics.unknown(&at.at(index), "member", path.as_str(), self.paths());
            }
        }
    }

    /// As in `list of string`.
    pub fn type_name(&self) -> String {
        let own = format!("{:?}", self.r#type).to_lowercase();
        self.item.as_ref().map_or(own.clone(), |item| format!("{own} of {}", item.type_name()))
    }

    pub fn is_secret(&self) -> bool {
        self.common == Some("SecretKeyReference")
    }

    /// The members without references, and without those that are never sent.
    pub fn sent_members(&self) -> impl Iterator<Item = (&String, &Self)> {
        let is_sent = |it: &Self| it.compare != Compare::Never && it.innermost().common != Some("ObjectReference");
        self.members.iter().filter(move |(_, member)| is_sent(member))
    }

    /// The type of what is sent and compared.
    pub fn ty<'m>(&self) -> Ty<'m> {
        let item = || Box::new(self.item.as_ref().map_or(Ty::Scalar(Type::Document), |item| item.ty()));
        match self.r#type {
            _ if self.is_secret() => Ty::Scalar(Type::String),
            Type::List => Ty::List(item()),
            Type::Map => Ty::Map(item()),
            Type::Object => {
                Ty::Object(None, self.sent_members().map(|(name, member)| (name.clone(), member.ty())).collect())
            }
            scalar => Ty::Scalar(scalar),
        }
    }

    /// What the engine needs of it.
    pub fn node(&self) -> Node {
        Node {
            r#type: self.r#type,
            members: self.members.iter().map(|(name, member)| (name.clone(), member.node())).collect(),
            item: self.item.as_ref().map(|item| Box::new(item.node())),
            required: self.required,
            compare: self.compare,
            key: self.key.clone(),
            secret: self.is_secret(),
            r#enum: self.shape.clone().filter(|_| !self.values.is_empty()),
        }
    }

    /// The values of each enum in it, by the name that its node has for it.
    pub fn enums(&self) -> Vec<(String, Vec<String>)> {
        let own = self.shape.clone().filter(|_| !self.values.is_empty()).map(|name| (name, self.values.clone()));
        own.into_iter().chain(self.members.values().chain(self.item.as_deref()).flat_map(Self::enums)).collect()
    }
}
