//! Operations, their inputs, and the sources that fill them.

use serde_json::Value;
use tack_api::description::{Call, ErrorPattern, Paging, Path, Pattern, Source, Transform, Type};

use super::Draft;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::{Allowed, CallHints, PatternHints, SourceHints};
use crate::model;

/// The page size where the model gives no limit.
const USUAL_PAGE: i64 = 100;

/// What sources may draw on, in one place of the hints.
#[derive(Clone, Default)]
pub(super) struct Context<'a> {
    pub spec: bool,
    pub record: bool,
    /// The identity's keys that are known there.
    pub keys: Vec<String>,
    /// Those keys fill the members that take them, without being named.
    pub fills_keys: bool,
    pub item: Option<Ty<'a>>,
    pub items: Option<Ty<'a>>,
    pub current: Option<Ty<'a>>,
}

/// An operation, with the types of its input and reply.
#[derive(Clone)]
pub(super) struct Signature<'a> {
    pub operation: &'a model::Operation,
    pub input: Ty<'a>,
    pub output: Ty<'a>,
}

impl Signature<'_> {
    pub fn input_name(&self) -> String {
        format!("{}'s input", self.operation.name)
    }

    pub fn reply_name(&self) -> String {
        format!("{}'s reply", self.operation.name)
    }

    pub fn paging(&self) -> Option<Paging> {
        let Some(paging) = &self.operation.paging else {
            // The model has no paginator for these, though they come in pages.
            let mut tokens = [("continuationToken", "nextContinuationToken"), ("nextToken", "nextToken")].into_iter();
            let (input, output) = tokens.find(|(input, output)| self.input.has(input) && self.output.has(output))?;
            return Some(Paging { input: input.into(), output: output.into(), ..Paging::default() });
        };
        let size = paging.page_size.as_ref().and_then(|name| by_model_names(&self.input, name));
        let size = size.filter(|(_, ty)| ty.kind() == Type::Integer);
        let part = |(input, output): &(String, String)| {
            Some((by_model_names(&self.input, input)?.0, by_model_names(&self.output, output)?.0))
        };
        Some(Paging {
            further: paging.further_tokens.iter().map(part).collect::<Option<_>>()?,
            input: by_model_names(&self.input, &paging.input_token)?.0,
            output: by_model_names(&self.output, &paging.output_token)?.0,
            size: size.map(|(path, ty)| (path, ty.shape().and_then(|shape| shape.max).unwrap_or(USUAL_PAGE))),
        })
    }

    pub fn token(&self) -> Option<Path> {
        let is_token = |key: &str, member: Option<&model::Member>| {
            member.is_some_and(|it| it.idempotency_token) || matches!(key, "clientToken" | "clientRequestToken")
        };
        self.input.members().into_iter().find(|(key, _, member)| is_token(key, *member)).map(|(key, ..)| Path::new(key))
    }

    pub fn failures(&self) -> Option<Path> {
        self.output.members().into_iter().find_map(|(key, ty, _)| {
            if key.starts_with("unsuccessful") && ty.has("error.code") {
                return Some(Path::new(key).join("error"));
            }
            (key.starts_with("failed") && ty.kind() == Type::List && ty.has("errorCode")).then(|| Path::new(key))
        })
    }
}

fn by_model_names<'a>(root: &Ty<'a>, dotted: &str) -> Option<(Path, Ty<'a>)> {
    dotted.split('.').try_fold((Path::default(), root.clone()), |(path, ty), name| {
        let (key, ty, _) =
            ty.members().into_iter().find(|(.., member)| member.is_some_and(|member| member.name == name))?;
        Some((path.join(&key), ty))
    })
}

pub(super) fn errors<'t>(texts: impl IntoIterator<Item = &'t String>) -> Vec<ErrorPattern> {
    texts.into_iter().map(|text| text.as_str().into()).collect()
}

fn type_of<'a>(value: &Value) -> Ty<'a> {
    match value {
        Value::Null => Ty::Scalar(Type::Document),
        Value::Bool(_) => Ty::Scalar(Type::Boolean),
        Value::Number(number) => Ty::Scalar(if number.is_f64() { Type::Number } else { Type::Integer }),
        Value::String(_) => Ty::Scalar(Type::String),
        Value::Array(items) => Ty::List(Box::new(type_of(items.first().unwrap_or(&Value::Null)))),
        Value::Object(_) => Ty::Scalar(Type::Document),
    }
}

impl<'a> Draft<'a> {
    /// For a call about a resource that has been read.
    pub(super) fn about_resource(&self) -> Context<'a> {
        Context {
            record: true,
            keys: self.kind.identity.iter().map(|key| key.name.clone()).collect(),
            fills_keys: true,
            ..Context::default()
        }
    }

    pub(super) fn signature(&self, name: &str, at: &At) -> Option<Signature<'a>> {
        let Some(operation) = self.model.operations.get(name) else {
            self.diagnostics.unknown(at, "operation", name, self.model.operations.keys());
            return None;
        };
        let [input, output] =
            [&operation.input, &operation.output].map(|shape| Ty::named(self.model, shape.as_deref()));
        Some(Signature { operation, input, output })
    }

    /// A call with its named inputs and the identity's. [`require`](Self::require) checks that it is complete.
    pub(super) fn call(&self, hints: &CallHints, context: &Context<'a>, at: &At) -> Option<(Call, Signature<'a>)> {
        let signature = self.signature(&hints.operation, &at.at("operation"))?;
        let mut call = Call { operation: hints.operation.clone(), input: Vec::new() };
        let errors = self.diagnostics.count();
        for (member, source) in &hints.input {
            let at = at.at("input").at(member);
            if let Some((source, ty)) = self.source(source, context, &at) {
                self.bind(&mut call, &signature, &Path::new(member), (source, ty), &at);
            }
        }
        for (name, ty, member) in signature.input.members() {
            if is_bound(&call, &name) || ty.innermost().kind() != Type::String {
                continue;
            }
            let required = member.is_some_and(|member| member.required);
            let key = self
                .key_members
                .get(&name)
                .filter(|key| context.keys.contains(key) && (context.fills_keys || required));
            let arn = self.kind.arn.clone().filter(|_| required && context.record && name == "resourceARN");
            if let Some(source) = key.map(|key| Source::Id(key.clone())).or(arn.map(Source::Observed)) {
                self.bind(&mut call, &signature, &Path::new(name), (source, Ty::Scalar(Type::String)), at);
            }
        }
        (self.diagnostics.count() == errors).then_some((call, signature))
    }

    pub(super) fn bind(
        &self,
        call: &mut Call,
        signature: &Signature<'a>,
        member: &Path,
        (source, ty): (Source, Ty<'a>),
        at: &At,
    ) {
        let Some(reached) = signature.input.find(member, &signature.input_name(), &at.key(), self.diagnostics) else {
            return;
        };
        if let (Source::Value(Value::String(text)), Some(model::ShapeForm::String(values))) =
            (&source, reached.ty.innermost().shape().map(|it| &it.form))
            && !values.is_empty()
            && !values.contains(text)
        {
            self.diagnostics.unknown(&at.at("value"), &format!("value of `{member}`"), text, values);
        }
        match ty.target(&reached) {
            Ok(target) => call.input.push((target, source)),
            Err(misfit) => {
                self.diagnostics.error(at, format!("the value for `{member}` of {} {misfit}", call.operation))
            }
        }
    }

    /// Reports the required members that neither the call nor `others` fill.
    pub(super) fn require(&self, call: &Call, signature: &Signature<'a>, others: &[Path], at: &At) {
        for (name, _, member) in signature.input.members() {
            let filled = is_bound(call, &name) || others.iter().any(|path| path.segments().next() == Some(&name));
            // The SDK makes up a token that the model marks.
            if member.is_some_and(|member| member.required && !member.idempotency_token) && !filled {
                self.diagnostics.advise(
                    &at.at("operation"),
                    format!("{} needs `{name}`", call.operation),
                    "give it a source under `input`",
                );
            }
        }
    }

    pub(super) fn source(&self, hints: &SourceHints, context: &Context<'a>, at: &At) -> Option<(Source, Ty<'a>)> {
        let constant = |value: Value| Some((Source::Value(value.clone()), type_of(&value)));
        match hints {
            SourceHints::Path(text) => self.path_source(text, context, at),
            SourceHints::Boolean(value) => constant((*value).into()),
            SourceHints::Integer(value) => constant((*value).into()),
            SourceHints::Constant(hints) => constant(hints.value.clone()),
            SourceHints::Transformed(hints) => {
                let (inner, _) = self.path_source(&hints.from, context, &at.at("from"))?;
                let result = if hints.via == Transform::IsSet { Type::Boolean } else { Type::String };
                Some((Source::Via(hints.via, Box::new(inner)), Ty::Scalar(result)))
            }
        }
    }

    pub(super) fn path_source(&self, text: &str, context: &Context<'a>, at: &At) -> Option<(Source, Ty<'a>)> {
        let (root, rest) = text.split_once('.').unwrap_or((text, ""));
        let text_type = Ty::Scalar(Type::String);
        if root == "id" {
            let key = if rest.is_empty() { self.kind.identity.last().map_or("", |key| &key.name) } else { rest };
            if !context.keys.iter().any(|known| known == key) {
                self.diagnostics.unknown(at, "identity key", key, &context.keys);
                return None;
            }
            return Some((Source::Id(key.into()), text_type));
        }
        type Root<'a> = (&'static str, Option<Ty<'a>>, fn(Path) -> Source);
        let roots: [Root<'a>; 6] = [
            (
                "spec",
                (context.spec && root == "spec").then(|| self.crd.spec.ty()).or(context.spec.then(Ty::empty)),
                Source::Spec,
            ),
            ("observed", context.record.then(|| self.record.clone()), Source::Observed),
            ("item", context.item.clone(), Source::Item),
            ("items", context.items.clone(), Source::Items),
            ("current", context.current.clone(), Source::Current),
            ("region", Some(text_type), |_| Source::Region),
        ];
        let Some((_, Some(ty), source)) = roots.iter().find(|(name, ..)| *name == root) else {
            let usable: Vec<_> = roots.iter().filter(|(_, ty, _)| ty.is_some()).map(|(name, ..)| *name).collect();
            let help = format!(
                "a source here starts with `id`, `{}`; write a constant as `{{value: {text}}}`",
                usable.join("`, `")
            );
            self.diagnostics.advise(at, format!("`{text}` is not a source"), help);
            return None;
        };
        let path = Path::new(rest);
        let reached = ty.find(&path, &format!("`{root}`"), at, self.diagnostics)?;
        Some((source(path), reached.gathered()))
    }

    pub(super) fn pattern(&self, hints: &PatternHints, of: &Ty<'a>, at: &At) -> Pattern {
        if hints.is_empty() {
            self.diagnostics.error(at, "an empty pattern fits everything");
        }
        let resolve = |(path, allowed): (&String, &Allowed)| {
            of.find(&Path::new(path), "the item", &at.at(path).key(), self.diagnostics)?;
            Some((Path::new(path), Self::allowed(allowed)))
        };
        hints.iter().filter_map(resolve).collect()
    }

    pub(super) fn patterns(&self, hints: &[PatternHints], of: &Ty<'a>, at: &At) -> Vec<Pattern> {
        hints.iter().enumerate().map(|(index, pattern)| self.pattern(pattern, of, &at.at(index))).collect()
    }

    fn allowed(allowed: &Allowed) -> Vec<Source> {
        let constant = |value: Value| vec![Source::Value(value)];
        match allowed {
            Allowed::Absent(()) => constant(Value::Null),
            Allowed::Boolean(value) => constant((*value).into()),
            Allowed::Integer(value) => constant((*value).into()),
            Allowed::Text(value) => constant(value.as_str().into()),
            Allowed::AnyOf(all) => all.iter().flat_map(Self::allowed).collect(),
        }
    }

    /// Paths that must exist in `of`.
    pub(super) fn paths(&self, texts: &[String], of: &Ty<'a>, what: &str, at: &At) -> Vec<Path> {
        let paths = texts.iter().map(Path::new).enumerate();
        paths
            .filter(|(index, path)| of.find(path, what, &at.at(index), self.diagnostics).is_some())
            .map(|(_, path)| path)
            .collect()
    }
}

pub(super) fn is_bound(call: &Call, member: &str) -> bool {
    call.input.iter().any(|(target, _)| target.member.segments().next() == Some(member))
}
