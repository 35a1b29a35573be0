//! An AWS API model, whichever format it was read from.

mod botocore;
mod html;
mod limits;
mod pinned;
mod smithy;
mod source;

use std::collections::BTreeMap;

pub use pinned::{PINNED_VERSION, pinned_services};
pub use source::{ModelError, ModelSource, load};

/// One service's operations and shapes.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// As in `EC2` or `Route 53`.
    pub service_id: String,
    /// The prefix of the service's IAM actions and the service part of its ARNs.
    pub signing_name: String,
    pub protocol: String,
    pub operations: BTreeMap<String, Operation>,
    pub shapes: BTreeMap<String, Shape>,
    pub waiters: Vec<Waiter>,
}

#[derive(Clone, Debug, Default)]
pub struct Operation {
    pub name: String,
    /// As in `POST`. A Smithy model has it only for the REST protocols.
    pub http_method: String,
    /// Shape names.
    pub input: Option<String>,
    pub output: Option<String>,
    /// The codes of the modelled errors.
    pub error_codes: Vec<String>,
    pub paging: Option<Paging>,
    pub deprecated: bool,
    /// Plain text.
    pub documentation: String,
}

/// Members by their model names.
#[derive(Clone, Debug, Default)]
pub struct Paging {
    pub input_token: String,
    pub output_token: String,
    /// Where the token has several parts, the input and output of each after the first.
    pub further_tokens: Vec<(String, String)>,
    pub page_size: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub form: ShapeForm,
    /// Plain text.
    pub documentation: String,
    /// The largest value of a number, or the greatest length of a string or list.
    pub max: Option<i64>,
    /// The smallest value, or the least length.
    pub min: Option<i64>,
    /// A regular expression that a string must match.
    pub pattern: Option<String>,
    pub sensitive: bool,
}

#[derive(Clone, Debug)]
pub enum ShapeForm {
    /// With its values, if it is an enum.
    String(Vec<String>),
    Boolean,
    Integer,
    Long,
    Float,
    Double,
    Timestamp,
    Blob,
    Document,
    /// With the item's shape name.
    List(String),
    Map {
        key: String,
        value: String,
    },
    Structure(Vec<Member>),
    Union(Vec<Member>),
    /// A stream, or anything else that a controller cannot carry.
    Unsupported,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    /// As the model spells it: `VpcId`.
    pub name: String,
    /// As CRDs, hints and the engine spell it: `vpcID`.
    pub key: String,
    pub shape: String,
    pub required: bool,
    pub idempotency_token: bool,
    pub deprecated: bool,
    /// Plain text.
    pub documentation: String,
}

#[derive(Clone, Debug, Default)]
pub struct Waiter {
    pub name: String,
    pub operation: String,
    pub acceptors: Vec<Acceptor>,
}

#[derive(Clone, Debug, Default)]
pub struct Acceptor {
    /// `success`, `failure` or `retry`.
    pub state: String,
    /// A JMESPath into the reply. Without one, `expected` is an error code.
    pub path: Option<String>,
    pub expected: String,
}

impl Shape {
    /// The members of a structure or union.
    pub fn members(&self) -> &[Member] {
        match &self.form {
            ShapeForm::Structure(members) | ShapeForm::Union(members) => members,
            _ => &[],
        }
    }
}

impl Model {
    /// The members of the shape with this name, if there is one.
    pub fn members_of(&self, shape: Option<&str>) -> &[Member] {
        shape.and_then(|name| self.shapes.get(name)).map_or(&[], Shape::members)
    }
}
