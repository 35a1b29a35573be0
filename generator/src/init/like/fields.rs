//! Gives the spec and the status the CRD's fields, under its names and with its types.

use std::collections::BTreeSet;

use tack_api::description::{Action, Assignment, Kind, Path, Route, Type};
use tack_api::names::VARIABLES;

use super::shaper::{Shaper, folded, moved};

use crate::init::yaml::{Map, Yaml};
use crate::like::{COMMON_STATUS, LOCKED, Node};
use crate::model::ShapeForm;
use crate::naming::snake;
use crate::resolve::{Schema, Ty};

const SPEC: &str = "spec";
const STATUS: &str = "status";
/// How much of two names must be the same for one to be suggested for the other.
const ALIKE: f64 = 0.75;
/// The lists of field names in a route, and in `delete`.
const ROUTE_LISTS: [&str; 4] = ["fields", "carry", "after", "omitToClear"];
const DELETE_LISTS: [&str; 2] = ["drain", "applyFirst"];

/// Each assignment of a route, with its operation.
fn assignments(kind: &Kind) -> impl Iterator<Item = (&str, &Assignment)> {
    let setters =
        kind.routes.iter().filter_map(|it| if let Some(Action::Set(it)) = &it.action { Some(it) } else { None });
    setters.flat_map(|setter| setter.assignments.iter().map(|it| (setter.call.operation.as_str(), it)))
}

/// Where each field goes and comes from, whatever it is called.
fn wiring(kind: &Kind) -> BTreeSet<String> {
    let fields = kind.fields.iter().map(|it| format!("{:?} {:?} {:?}", it.edit, it.create, it.read));
    fields.chain(assignments(kind).map(|(operation, it)| format!("{operation} {:?}", it.target))).collect()
}

/// The type as the hints would write it, where they can.
fn simple_type(node: &Node) -> Option<String> {
    Some(node.type_name()).filter(|_| !matches!(node.innermost().r#type, "structure" | "integer or string"))
}

fn type_name(schema: &Schema) -> String {
    schema.type_name().replace("object", "structure")
}

impl<'a> Shaper<'a> {
    pub fn shape_fields(&mut self) {
        for part in [SPEC, STATUS] {
            self.match_names(part);
            let mut spare = self.spare(part);
            for (name, theirs) in self.lacking(part) {
                let placed = if part == SPEC { self.add_field(name) } else { self.add_status(name, theirs) };
                let Err((because, next)) = placed else { continue };
                // A like name is no proof, so that field stays for the user to decide.
                let near =
                    spare.iter().position(|it| strsim::normalized_levenshtein(&folded(it), &folded(name)) > ALIKE);
                let next =
                    near.map_or(next.into(), |at| format!("if it means `{}`, rename that field", spare.remove(at)));
                self.leave_out(&format!("{part}.{name}"), &because, &next);
            }
            for name in spare {
                self.remove_field(part, &name);
                if self.own(part).members.get(&name).is_some_and(|it| it.required) {
                    let next = "add it to your manifests, or fill it under `create.input` or in a hook";
                    self.note(
                        &format!("{part}.{name}"),
                        &format!("is there and required, because a call needs it; {next}"),
                    );
                }
            }
            for (name, theirs) in &self.their(part).members {
                if let Some(ours) = self.own(part).members.get(name).cloned() {
                    self.shape_member(part, name, &ours, theirs);
                }
            }
        }
    }

    fn own(&self, part: &str) -> &Schema {
        if part == SPEC { &self.crd.spec } else { &self.crd.status }
    }

    fn their(&self, part: &str) -> &'a Node {
        if part == SPEC { &self.theirs.spec } else { &self.theirs.status }
    }

    /// The CRD's fields that the hints have no field for.
    fn lacking(&self, part: &str) -> Vec<(&'a str, &'a Node)> {
        let is_common = |name: &str| if part == SPEC { name == VARIABLES } else { COMMON_STATUS.contains(&name) };
        let all = self.their(part).members.iter().map(|(name, it)| (name.as_str(), it));
        all.filter(|(name, it)| !is_common(name) && !it.is_reference() && !self.own(part).members.contains_key(*name))
            .collect()
    }

    /// The fields of the hints that the CRD has no field for.
    fn spare(&self, part: &str) -> Vec<String> {
        self.own(part).members.keys().filter(|name| !self.their(part).members.contains_key(*name)).cloned().collect()
    }

    /// Whether one name is the other with the kind's name, or its last words, before it: `name` for `logGroupName`.
    fn is_short_for(&self, short: &str, long: &str) -> bool {
        let Some(start) = folded(long).strip_suffix(&folded(short)).map(str::to_owned) else { return false };
        [self.resource, &self.theirs.kind].map(snake).iter().any(|kind| {
            let words: Vec<_> = kind.split('_').collect();
            (0..words.len()).any(|from| words[from..].concat() == start)
        })
    }

    /// Renames a field where it and one of the CRD's fit each other, and nothing else. Stronger evidence goes first.
    fn match_names(&mut self, part: &str) {
        for evidence in 0..3 {
            let (lacking, spare) = (self.lacking(part), self.spare(part));
            let fits = |(new, theirs): &(&str, &Node), old: &String| {
                let ours = &self.own(part).members[old];
                let is_of_type = ours.is_secret() || theirs.is_secret() || type_name(ours) == theirs.type_name();
                match evidence {
                    0 => folded(old) == folded(new),
                    1 => is_of_type && (self.is_short_for(new, old) || self.is_short_for(old, new)),
                    _ => is_of_type && theirs.is_described_as(&ours.description),
                }
            };
            let pairs = lacking.iter().flat_map(|new| spare.iter().map(move |old| (new, old)));
            let pairs: Vec<_> = pairs.filter(|(new, old)| fits(new, old)).map(|(new, old)| (new.0, old)).collect();
            for (new, old) in &pairs {
                let is_alone = pairs.iter().filter(|other| other.0 == *new || other.1 == *old).count() == 1;
                let rename = if part == SPEC { Self::rename_field } else { Self::rename_status };
                if is_alone && rename(self, old, new).is_ok() {
                    self.renamed.push((format!("{part}.{old}"), format!("{part}.{new}")));
                    if evidence == 2 {
                        let why = format!("Taken for AWS's `{old}`, since your CRD describes it in the same words.");
                        self.hints.map(part).choice(new, why);
                    }
                }
            }
        }
    }

    fn rename_field(&mut self, old: &str, new: &str) -> Result<(), String> {
        let (before, path) = (self.kind.clone(), Path::new(old));
        let fields: Vec<_> = before.fields.iter().filter(|it| it.path.below(&path).is_some()).collect();
        let (is_created, is_read) =
            (fields.iter().any(|it| it.create.is_some()), fields.iter().any(|it| it.read.is_some()));
        let source = before.field(&path).and_then(|it| it.read.as_ref()).map_or(old, |it| it.path.as_str());
        let field = |name: &str| moved(name, old, new);
        let change = |hints: &mut Map| {
            hints.map(SPEC).rekey(|name| field(name).or(Some(name.into())));
            let rules = hints.map(SPEC).map(new);
            let given = rules.keys();
            for (key, value, applies) in [("create", old, is_created), ("read", source, is_read)] {
                if applies && !given.iter().any(|it| it == key || it == "attribute") {
                    rules.put(key, value);
                }
            }
            rename_key(hints, old, new, true);
            hints.rewrite(&|text| moved(text, &format!("spec.{old}"), &format!("spec.{new}")));
            for route in hints.maps("update") {
                let names = route.value();
                let operation = names["set"]["operation"].as_str().or(names["set"].as_str());
                for (_, it) in assignments(&before).filter(|(of, it)| Some(*of) == operation && it.field == path) {
                    let is_named = ROUTE_LISTS
                        .iter()
                        .any(|list| names[list].as_array().is_some_and(|it| it.contains(&old.into())));
                    let is_implied =
                        is_created && before.field(&path).and_then(|it| it.create.as_ref()) == Some(&it.target);
                    if is_named && !is_implied && names["members"][old].is_null() {
                        route.map("members").put(old, it.target.member.as_str());
                    }
                }
                route.maps("members").into_iter().for_each(|it| it.rekey(|name| field(name).or(Some(name.into()))));
                ROUTE_LISTS.iter().for_each(|list| route.get_mut(list).into_iter().for_each(|it| it.rewrite(&field)));
            }
            DELETE_LISTS
                .iter()
                .for_each(|list| hints.map("delete").get_mut(list).into_iter().for_each(|it| it.rewrite(&field)));
        };
        self.attempt_if(change, |after| wiring(after) == wiring(&before))
    }

    fn rename_status(&mut self, old: &str, new: &str) -> Result<(), String> {
        let source = self.kind.status_fields.iter().find(|(name, _)| name == old).map(|(_, path)| path.to_string());
        let is_key = self.kind.identity.iter().any(|key| key.status == Some(Path::new(old)));
        self.attempt(|hints| {
            hints.map(STATUS).map(old).put("read", source.unwrap_or(old.into()));
            hints.map(STATUS).rekey(|name| Some(if name == old { new } else { name }.into()));
            if is_key {
                rename_key(hints, old, new, false);
            }
        })
    }

    /// Places a field that inference passed over, if the create call has a member of its name.
    fn add_field(&mut self, name: &str) -> Result<(), (String, &'static str)> {
        if ["tags", "tagging"].contains(&name) && self.kind.tags.is_none() {
            return Err(("no way to tag the resource was found".into(), "give the kind a `tags` hint"));
        }
        let create = self.hints.value()["create"]["operation"].as_str().unwrap_or_default().to_owned();
        let input = |operation: &str| Ty::named(self.model, self.model.operations[operation].input.as_deref());
        let member = |operation: &str| input(operation).members().into_iter().find(|it| folded(&it.0) == folded(name));
        let Some((key, ..)) = member(&create) else {
            let noun = folded(self.resource);
            let is_edit =
                |it: &&String| !["Get", "List", "Describe", "Create", "Delete"].iter().any(|verb| it.starts_with(verb));
            // An operation may be about another resource whose name only starts with this one's.
            let longer: Vec<_> = self
                .model
                .operations
                .keys()
                .filter_map(|it| it.strip_prefix("Create"))
                .map(folded)
                .filter(|it| it.len() > noun.len() && !it.ends_with(&folded(name)))
                .collect();
            let is_about = |it: &String| {
                it.ends_with(&folded(name)) || it.contains(&noun) && !longer.iter().any(|other| it.ends_with(other))
            };
            let others = self.model.operations.keys().filter(is_edit).filter(|it| is_about(&folded(it)));
            let others: Vec<_> = others.filter(|it| member(it).is_some()).map(String::as_str).collect();
            return Err(match others[..] {
                [] => (
                    format!("{create} has no member of that name"),
                    "add it under `spec`, with its `create` member or a `type`, a `read` and a route",
                ),
                _ => (
                    format!("{create} has no member of that name, though {} has", others.join(" or ")),
                    "add it under `spec` with a `read`, and give it a route under `update`",
                ),
            });
        };
        // A field, a constant or the tags may fill that member already, and the engine fills a token.
        let member = Path::new(&key);
        let filled = self.kind.fields.iter().filter_map(|it| Some(&it.create.as_ref()?.member));
        let is_filled =
            filled.chain(self.kind.tags.iter().flat_map(|it| &it.create)).any(|it| it.below(&member).is_some())
                || !self.hints.value()["create"]["input"][&key].is_null();
        if is_filled {
            return Err((format!("`{key}` of {create} is filled otherwise"), "see `create` and `tags` in the hints"));
        }
        let rules = Map::default().with_some("create", (key != name).then_some(&key)).with("fixed", true);
        let mut attempt = |rules: Map, why: &str| {
            self.attempt(|hints| {
                hints.map(SPEC).put(name, rules);
                hints.map(SPEC).choice(name, format!("Only your CRD asks for it, so an edit is refused{why}."));
            })
        };
        attempt(rules.clone(), "")
            .or_else(|_| attempt(rules.with("writeOnly", true), ", and it is not read back"))
            .map_err(|because| (because, "add it under `spec` by hand"))
    }

    fn add_status(&mut self, name: &str, theirs: &Node) -> Result<(), (String, &'static str)> {
        let next = "give it a `read` path under `status`, or a `type` and `unused`";
        let keys = self.model.shapes.values().flat_map(|shape| shape.members()).map(|member| member.key.as_str());
        let mut keys: Vec<_> = keys.filter(|key| folded(key).ends_with(&folded(name))).collect();
        keys.retain(|key| folded(key) == folded(name) || self.is_short_for(name, key));
        keys.sort_by_key(|key| (*key != name, key.len(), *key));
        keys.dedup();
        // A time of last use would rewrite the status at every resync.
        let is_restless = name.starts_with("last") && theirs.r#type == "timestamp";
        let attributes = self.model.shapes.values().filter(|shape| shape.name.ends_with("AttributeName"));
        let attributes =
            attributes.flat_map(|shape| if let ShapeForm::String(values) = &shape.form { &values[..] } else { &[] });
        let attributes = attributes.filter(|it| folded(it) == folded(name)).map(|it| format!("attributes.{it}"));
        for key in keys.into_iter().map(str::to_owned).chain(attributes) {
            let rules = Map::default().with_some("read", (key != name).then_some(&key));
            let rules = rules.with_some("volatile", is_restless.then_some(true));
            if self.attempt(|hints| hints.map(STATUS).put(name, rules)).is_ok() {
                return Ok(());
            }
        }
        Err(("the record has no member of that name".into(), next))
    }

    /// A field stays if anything needs it, as does one that an update would reset by leaving it out.
    fn remove_field(&mut self, part: &str, name: &str) {
        let is_gone = |path: &str| moved(path, name, "").is_some();
        let is_carried = |route: &Route| {
            let Some(Action::Set(setter)) = &route.action else { return false };
            setter.assignments.iter().any(|it| it.carry && is_gone(it.field.as_str()))
                && !route.fields.iter().all(|it| is_gone(it.as_str()))
        };
        if part == SPEC && self.kind.routes.iter().any(is_carried) {
            return;
        }
        let _ = self.attempt(|hints| {
            hints.map(part).rekey(|key| (!is_gone(key)).then(|| key.into()));
            let stays = |item: &mut Yaml| !item.value().as_str().is_some_and(is_gone);
            if part == SPEC {
                for route in hints.maps("update") {
                    ROUTE_LISTS.iter().for_each(|list| route.retain(list, stays));
                    route
                        .maps("members")
                        .into_iter()
                        .for_each(|it| it.rekey(|key| (!is_gone(key)).then(|| key.into())));
                }
                hints.retain("update", |route| !route.value()["fields"].is_null());
            }
            remove_unused_reads(hints);
        });
    }

    /// Matches Secrets and types, and omits the nested members that the CRD lacks.
    fn shape_member(&mut self, part: &str, path: &str, ours: &Schema, theirs: &Node) {
        let (top, rest) = path.split_once('.').unwrap_or((path, ""));
        let (inner, shown) = (ours.innermost(), format!("{part}.{path}"));
        if part == SPEC && theirs.is_secret() && inner.r#type == Type::String {
            let made = self.attempt(|hints| {
                let rules = hints.map(SPEC).map(path);
                ["read", "writeOnly", "lateInit", "default"].iter().for_each(|key| drop(rules.remove(key)));
                rules.put("secret", true);
            });
            return self.or_leave_out(&format!("the Secret of {shown}"), made, "mend that, and mark it `secret`");
        }
        if inner.is_secret() {
            if theirs.innermost().r#type == "string" {
                let plain = |hints: &mut Map| {
                    hints.map(SPEC).map(path).remove("secret");
                    hints.map(SPEC).choice(path, "It looks confidential, and your CRD has it as plain text.");
                };
                let _ = self.attempt(plain).or_else(|_| {
                    self.attempt(|hints| {
                        plain(hints);
                        hints.map(SPEC).map(top).put("writeOnly", true);
                    })
                });
            }
            return;
        }
        if type_name(ours) != theirs.type_name() {
            // The engine converts only the spec's values, and no others than the checks let through.
            let changed = match simple_type(theirs).filter(|_| part == SPEC) {
                Some(r#type) => self.attempt(|hints| hints.map(SPEC).map(path).put("type", r#type)),
                None => Err(format!("AWS has {}", type_name(ours))),
            };
            let what = format!("{shown}'s type, {},", theirs.type_name());
            return self.or_leave_out(&what, changed, "convert it in a hook, or change your manifests");
        }
        for (name, member) in &inner.members {
            let mut spellings = theirs.innermost().members.keys().filter(|it| !inner.members.contains_key(*it));
            let spelling = spellings.find(|it| folded(it) == folded(name)).cloned().zip(inner.shape.clone());
            self.spellings.extend(spelling.map(|(new, shape)| (shape, name.clone(), new)));
            match theirs.innermost().members.get(name) {
                Some(other) => self.shape_member(part, &format!("{path}.{name}"), member, other),
                None if theirs.innermost().is_open || self.is_required_by_aws(inner, name) => {}
                None => drop(self.attempt(|hints| {
                    hints
                        .map(part)
                        .rekey(|key| moved(key, &format!("{path}.{name}"), "").is_none().then(|| key.into()));
                    let member = Path::new(rest).join(name).to_string();
                    let source = hints.value()[part][top].as_str().map(str::to_owned);
                    hints.map(part).map(top).push("omit", member);
                    source.into_iter().for_each(|source| hints.map(part).map(top).put("read", source));
                })),
            }
        }
        for (name, _) in theirs
            .innermost()
            .members
            .iter()
            .filter(|(name, it)| !inner.members.contains_key(*name) && !it.is_reference())
        {
            let because = "what AWS takes or returns there has no member of that name";
            self.leave_out(&format!("{shown}.{name}"), because, "name its member under `rename`, or use a hook");
        }
    }

    fn is_required_by_aws(&self, holder: &Schema, name: &str) -> bool {
        let shape = holder.shape.as_ref().and_then(|shape| self.model.shapes.get(shape));
        shape.is_some_and(|shape| shape.members().iter().any(|member| member.key == name && member.required))
    }

    /// Requires and locks the fields that the CRD does. What finds the resource again stays required.
    pub fn shape_validation(&mut self) {
        for (name, theirs) in &self.theirs.spec.members {
            let (Some(ours), true) = (self.crd.spec.members.get(name), self.hints.map(SPEC).keys().contains(name))
            else {
                continue;
            };
            let has_reference = self.kind.references.iter().any(|it| it.fills == *name && it.required);
            let may_change = theirs.required || has_reference || !self.is_needed_to_find(name);
            let locked = theirs.constraints.iter().any(|it| it == LOCKED);
            let changes = [
                ("required", theirs.required, ours.required != theirs.required && may_change),
                ("locked", locked, ours.locked != locked),
            ];
            if ours.required && !theirs.required && !may_change {
                let next = "set it in your manifests, or give it the `default` that AWS uses";
                self.note(
                    &format!("spec.{name}"),
                    &format!("stays required, because the resource is found by it; {next}"),
                );
            }
            for (key, value, _) in changes.into_iter().filter(|(.., differs)| *differs) {
                let _ = self.attempt(|hints| hints.map(SPEC).map(name).put(key, value));
            }
        }
    }
}

/// Renames the identity's key that is this field, and the sources that name the key.
fn rename_key(hints: &mut Map, old: &str, new: &str, is_of_spec: bool) {
    let mut is_renamed = false;
    for key in hints.maps("identity") {
        let given = key.value();
        match given["field"].as_str() {
            Some(field) => {
                moved(field, old, new).into_iter().filter(|_| is_of_spec).for_each(|it| key.put("field", it))
            }
            None if given["name"] == old => {
                key.put("name", new);
                is_renamed = true;
            }
            None => {}
        }
    }
    hints.rewrite(&|text| (is_renamed && text == format!("id.{old}")).then(|| format!("id.{new}")));
}

/// A read is used where a path starts with its name, as that of a field or of the tags does by default.
fn remove_unused_reads(hints: &mut Map) {
    for read in hints.maps("reads").into_iter().flat_map(|reads| reads.keys()).collect::<Vec<_>>() {
        let mut others = hints.clone();
        others.map("reads").remove(&read);
        let text = others.value().to_string();
        if !["\"", "."]
            .iter()
            .any(|before| ["\"", "."].iter().any(|after| text.contains(&format!("{before}{read}{after}"))))
        {
            *hints = others;
        }
    }
}
