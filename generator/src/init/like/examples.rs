//! Makes a kind's example and lifecycle case fit its new shape.

use serde_json::json;
use tack_api::description::{Edit, Path, Type};

use super::references::after;
use super::shaper::{Shaper, folded};
use crate::init::yaml::{CHOICE, Map, Yaml};
use crate::resolve::Schema;

impl Shaper<'_> {
    /// The text of the inferred kind's file in that folder.
    pub fn file<'f>(&self, files: &'f [(String, String)], folder: &str) -> Option<&'f str> {
        let path = format!("{folder}/{}.yaml", self.resource.to_lowercase());
        files.iter().find(|(it, _)| *it == path).map(|(_, text)| text.as_str())
    }

    pub fn files(&self, files: &[(String, String)]) -> Vec<(String, String)> {
        let one = |(folder, change): (&str, fn(&Self, &mut Map))| {
            let text = self.file(files, folder)?;
            let is_heading = |line: &&str| line.starts_with('#') && !line.contains(CHOICE);
            let changed = Map::read(text).map_or(text.into(), |mut content| {
                change(self, &mut content);
                text.split_inclusive('\n').take_while(is_heading).collect::<String>() + &content.text()
            });
            Some((format!("{folder}/{}.yaml", self.theirs.kind.to_lowercase()), changed))
        };
        [("examples", Self::fit_example as fn(&Self, &mut Map)), ("lifecycle", Self::fit_case)]
            .into_iter()
            .filter_map(one)
            .collect()
    }

    fn renamed_in(&self, part: &str, path: &str) -> String {
        after(&self.renamed, &format!("{part}.{path}"))[part.len() + 1..].into()
    }

    fn fit_spec(&self, spec: &mut Map) {
        spec.rekey(|name| Some(self.renamed_in("spec", name)));
        fit_members(spec, &self.crd.spec);
    }

    fn fit_example(&self, example: &mut Map) {
        example.put("kind", &self.theirs.kind);
        self.fit_spec(example.map("spec"));
        let given = example.map("spec").keys();
        for (name, _) in self.crd.spec.members.iter().filter(|(name, it)| it.required && !given.contains(name)) {
            example.choice("spec", format!("Your CRD requires `{name}`. Give it a value."));
        }
    }

    fn fit_case(&self, case: &mut Map) {
        case.retain("edits", |edit| {
            let Yaml::Map(edit) = edit else { return true };
            self.fit_spec(edit.map("spec"));
            !edit.map("spec").keys().is_empty()
        });
        case.maps("fixed").into_iter().for_each(|patch| self.fit_spec(patch));
        case.retain("fixed", |patch| patch.value() != json!({}));
        case.rewrite(&|text| Some(format!("${}", after(&self.renamed, text.strip_prefix('$')?))));
        for adopt in case.maps("adopt") {
            let is_key = |name: &String| self.kind.identity.iter().any(|key| key.name == *name);
            adopt.rekey(|name| {
                [name.into(), self.renamed_in("spec", name), self.renamed_in("status", name)].into_iter().find(is_key)
            });
        }
        for untested in case.maps("untested") {
            let is_updated =
                |name: &String| self.kind.field(&Path::new(name)).is_some_and(|it| it.edit == Edit::Update);
            untested.rekey(|name| Some(self.renamed_in("spec", name)).filter(is_updated));
        }
    }
}

/// Respells the members, drops those that the schema no longer has, and puts a Secret's key where one is now taken.
fn fit_members(value: &mut Map, schema: &Schema) {
    let known = || schema.members.keys();
    value.rekey(|name| known().find(|it| *it == name).or(known().find(|it| folded(it) == folded(name))).cloned());
    for (name, member) in &schema.members {
        match value.get_mut(name) {
            Some(Yaml::Scalar(text)) if member.is_secret() && text.is_string() => {
                value.put(name, json!({"name": "example", "key": name}));
                value.choice(name, "Create this Secret first.");
            }
            Some(Yaml::Map(_)) if member.r#type == Type::String => value.put(name, "example"),
            _ if member.r#type != Type::Map && member.innermost().r#type == Type::Object => {
                value.maps(name).into_iter().for_each(|inner| fit_members(inner, member.innermost()));
            }
            _ => {}
        }
    }
}
