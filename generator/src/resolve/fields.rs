//! Cuts the spec into fields, and finds each one's place in the create call and in the record.

use serde_json::Value;
use tack_api::description::{Edit, Field, FieldRead, Kind, Part, Path, Target, Type};

use super::Draft;
use super::schema::Schema;
use super::types::Ty;
use crate::diagnostics::At;
use crate::hints::FieldHints;

impl Draft<'_> {
    /// A structure is one field, unless a rule or a route treats one of its members on its own.
    fn cut(&self, path: &Path, schema: &Schema, fields: &mut Vec<Path>) {
        let with_rules =
            self.hints.spec.iter().filter(|(_, rules)| rules.as_ref().is_some_and(FieldHints::is_about_a_field));
        let routed = self.hints.update.iter().flat_map(|route| route.fields.iter().chain(route.members.keys()));
        let keys = self.hints.identity.iter().filter_map(|key| key.field.as_ref());
        let mut named = with_rules.map(|(name, _)| name).chain(routed).chain(keys).map(Path::new);
        let is_cut =
            schema.r#type == Type::Object && named.any(|named| named.below(path).is_some_and(|rest| !rest.is_empty()));
        if !path.is_empty() && !is_cut {
            return fields.push(path.clone());
        }
        let tags = self.tag_field().map(|(path, _)| path);
        for (name, member) in schema.members.iter().filter(|(name, _)| {
            !(path.is_empty() && Some(name.as_str()) == tags.as_ref().and_then(|it| it.segments().next()))
        }) {
            self.cut(&path.join(name), member, fields);
        }
    }

    /// A field's own rules, with those that the structures around it hand down.
    fn inherited_rules(&self, path: &Path) -> FieldHints {
        let mut rules = self.rules(path);
        if !path.is_empty() {
            let outer = self.inherited_rules(&path.parent());
            rules.fixed |= outer.fixed;
            rules.write_only |= outer.write_only;
            rules.option |= outer.option;
            rules.late_init |= outer.late_init;
            rules.never_cleared |= outer.never_cleared;
        }
        rules
    }

    pub(super) fn with_fields(self) -> Self {
        let mut paths = Vec::new();
        self.cut(&Path::default(), &self.crd.spec, &mut paths);
        for (name, rules) in &self.hints.spec {
            let handed_down = |rules: &FieldHints| FieldHints {
                fixed: false,
                write_only: false,
                option: false,
                late_init: false,
                never_cleared: false,
                create: None,
                read: None,
                ..rules.clone()
            };
            let is_cut = paths.iter().any(|path| path.below(&Path::new(name)).is_some_and(|rest| !rest.is_empty()));
            if is_cut && rules.as_ref().is_some_and(|rules| handed_down(rules).is_about_a_field()) {
                let message =
                    format!("`{name}` has rules that have no effect, because its members are fields of their own");
                self.diagnostics.error(&self.at.at("spec").at(name).key(), message);
            }
        }
        let fields = paths.iter().filter_map(|path| self.field(path)).collect();
        Self { kind: Kind { fields, ..self.kind }, ..self }
    }

    fn field(&self, path: &Path) -> Option<Field> {
        let (rules, at, schema) = (self.inherited_rules(path), self.field_at(path), self.crd.spec.at(path)?);
        let is_key = self.kind.identity.iter().any(|key| key.field.as_ref() == Some(path));
        let edit = if rules.option {
            Edit::Option
        } else if rules.fixed || is_key {
            Edit::Fixed
        } else {
            Edit::Update
        };
        let is_unread = rules.write_only || rules.option || schema.node().holds_secret();
        let field = Field {
            path: path.clone(),
            edit,
            create: self.create_target(path, schema, &at),
            omit_default: rules.omit_default,
            yields_to: rules.yields_to.as_ref().map(Path::new),
            read: if is_unread { None } else { self.reading(path, schema, &rules, &at) },
            default: rules.default.clone(),
            initial: rules.initial.clone(),
            exclusive: rules.exclusive,
            // A route that can empty the field makes it clearable too.
            clearable: edit == Edit::Update && rules.default.is_some() && !rules.never_cleared,
            shared: rules.shared,
            one_way: rules.one_way,
            late_init: rules.late_init,
            not_imported: rules.not_imported,
            sensitive: schema.r#type == Type::Map
                && schema.shape.as_ref().and_then(|name| self.model.shapes.get(name)).is_some_and(|it| it.sensitive),
            marks: self.patterns(&rules.marks, &self.member_type(path), &at.at("marks")),
            autoscaled: rules.autoscaled,
            autoscaled_members: self.autoscaled_members(path, schema),
            parts: self.parts(path, schema),
            normalise: self.hook_name(&rules.normalise),
            keep: self.hook_name(&rules.keep),
        };
        self.check_rules(&field, schema, &rules, &at);
        Some(field)
    }

    fn autoscaled_members(&self, field: &Path, schema: &Schema) -> Vec<Path> {
        let marked = self.hints.spec.iter().filter(|(_, rules)| rules.as_ref().is_some_and(|rules| rules.autoscaled));
        let members: Vec<_> =
            marked.filter_map(|(name, _)| Path::new(name).below(field)).filter(|it| !it.is_empty()).collect();
        if members.iter().any(|member| schema.key.is_empty() || !schema.innermost().is_plain_path(member)) {
            let message = "an autoscaled member must lie in the items of a list that has a `key`";
            self.diagnostics.error(&self.field_at(field).key(), message);
        }
        members
    }

    fn parts(&self, field: &Path, schema: &Schema) -> Vec<Part> {
        let mut parts = Vec::new();
        for (name, rules) in self.hints.spec.iter() {
            let rules = rules.as_ref().filter(|it| it.fixed || it.never_cleared || it.default.is_some());
            let path = Path::new(name).below(field).filter(|it| !it.is_empty());
            let Some((path, rules)) = path.zip(rules) else { continue };
            let default = rules.default.clone().filter(|_| !rules.never_cleared);
            if schema.key.is_empty() || default.is_some() && !schema.innermost().is_plain_path(&path) {
                let message = format!("`{path}` must lie in the items of a list that has a `key`");
                self.diagnostics.error(&self.field_at(field).key(), message);
            }
            parts.push(Part { path, fixed: rules.fixed, default });
        }
        parts
    }

    /// Where the record has the pending value of what it has at `source`, if it can have one.
    fn pending(&self, source: &Path) -> Option<Path> {
        let all = Path::new(self.hints.state.as_ref()?.pending.as_ref()?);
        [source.as_str(), source.name()].into_iter().map(|it| all.join(it)).find(|it| self.record.has(it.as_str()))
    }

    fn create_target(&self, path: &Path, schema: &Schema, at: &At) -> Option<Target> {
        let created = self.created(path)?;
        let target = schema.ty().target(&created).map_err(|misfit| {
            self.diagnostics.error(&at.key(), format!("for {}, `{path}` {misfit}", self.hints.create.operation));
        });
        target.ok()
    }

    fn reading(&self, path: &Path, schema: &Schema, rules: &FieldHints, at: &At) -> Option<FieldRead> {
        let source = self.read_path(path);
        if rules.read.is_none() && !self.record.has(source.as_str()) {
            let names: Vec<_> = self
                .record
                .reach(&source.parent())
                .iter()
                .flat_map(|it| it.ty.innermost().members())
                .map(|it| it.0)
                .collect();
            let near = crate::diagnostics::nearest(source.name(), &names)
                .map(|name| format!(" (perhaps `{}`)", source.parent().join(name)));
            let help =
                format!("say where the record has it with `read`{}, or mark it `writeOnly`", near.unwrap_or_default());
            self.diagnostics.advise(
                &at.key(),
                format!("`{path}` has no read source, so a change in AWS would go unseen"),
                help,
            );
            return None;
        }
        let reached = self.record.find(&source, "the record", &at.at("read"), self.diagnostics)?;
        let item = reached.item.clone().unwrap_or_else(|| self.record.clone());
        let entries = rules.entries.as_ref().map(|entries| (Path::new(&entries.key), Path::new(&entries.value)));
        let held = match &entries {
            Some((key, value)) => {
                item.find(key, "the item", &at.at("entries").at("key"), self.diagnostics)?;
                Ty::Map(Box::new(item.find(value, "the item", &at.at("entries").at("value"), self.diagnostics)?.ty))
            }
            None if !rules.true_if.is_empty() => Ty::Scalar(Type::Boolean),
            None if schema.r#type == Type::List => Ty::List(Box::new(reached.ty.innermost())),
            None => reached.ty.innermost(),
        };
        if let Some(misfit) = schema.ty().misfit(&held).filter(|_| rules.normalise.is_none()) {
            let help = "`omit` that member, give it rules of its own, or mark the field `writeOnly`";
            self.diagnostics.advise(&at.key(), format!("as it is read from `{source}`, `{path}` {misfit}"), help);
        }
        Some(FieldRead {
            except: self.patterns(&rules.except, &item, &at.at("except")),
            pending: self.pending(&source),
            path: source,
            entries,
            true_if: rules.true_if.clone(),
            encoded: rules.encoded,
            via: rules.via,
        })
    }

    fn check_rules(&self, field: &Field, schema: &Schema, rules: &FieldHints, at: &At) {
        let (unread, updated, is_list) = (
            rules.write_only || rules.option || schema.node().holds_secret(),
            field.edit == Edit::Update,
            schema.r#type == Type::List,
        );
        let source = field.read.as_ref().and_then(|reading| self.hints.reads.get(reading.path.segments().next()?));
        let is_read_when_used = source.is_some_and(|read| read.when_used);
        let without_effect = [
            ("read", rules.read.is_some() && unread, "AWS does not return the field"),
            (
                "lateInit",
                rules.late_init && unread && self.rules(&field.path).late_init,
                "AWS does not return the field",
            ),
            ("encoded", rules.encoded && unread, "AWS does not return the field"),
            ("exclusive", rules.exclusive && is_read_when_used, "the field is read only while it is set"),
            ("lateInit", rules.late_init && is_read_when_used, "the field is read only while it is set"),
            ("fixed", rules.fixed && rules.option, "an option is never compared"),
            ("exclusive", rules.exclusive && !updated, "no route changes the field"),
            ("lateInit", rules.late_init && rules.exclusive, "an exclusive field does not start as AWS chooses"),
            (
                "marks",
                !rules.marks.is_empty() && !(updated && (is_list || schema.r#type == Type::Map)),
                "no member of the field is ever removed",
            ),
            (
                "shared",
                rules.shared && (unread || !updated || !(is_list || schema.r#type == Type::Map)),
                "no member of the field is ever removed",
            ),
            ("autoscaled", rules.autoscaled && (unread || !updated), "the field's drift is never repaired"),
            ("neverCleared", rules.never_cleared && rules.exclusive, "an exclusive field is always cleared"),
            ("oneWay", rules.one_way && schema.r#type != Type::Boolean, "the field is not a boolean"),
            ("keep", rules.keep.is_some() && !(is_list && updated), "the field is not a list that a route changes"),
            ("omitDefault", rules.omit_default && rules.default.is_none(), "the field has no `default`"),
            (
                "yieldsTo",
                field.yields_to.as_ref().is_some_and(|other| self.crd.spec.at(other).is_none()),
                "there is no such field",
            ),
        ];
        for (name, _, reason) in without_effect.iter().filter(|(_, applies, _)| *applies) {
            self.diagnostics.error(&at.at(name).key(), format!("`{name}` has no effect, because {reason}"));
        }
        for (name, value) in [("default", &rules.default), ("initial", &rules.initial)] {
            if value.as_ref().is_some_and(|value| !is_of(schema.r#type, value)) {
                self.diagnostics.error(
                    &at.at(name),
                    format!("`{}` is of type {}, and this value is not", field.path, schema.type_name()),
                );
            }
        }
    }
}

fn is_of(r#type: Type, value: &Value) -> bool {
    match r#type {
        Type::String | Type::Timestamp | Type::Blob => value.is_string(),
        Type::Boolean => value.is_boolean(),
        Type::Integer => value.is_i64(),
        Type::Number => value.is_number(),
        Type::List => value.is_array(),
        Type::Object | Type::Map => value.is_object(),
        Type::Document => true,
    }
}
