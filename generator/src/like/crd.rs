//! What a CRD says, whoever wrote it.
//!
//! All text is made printable as it is read, so that it can go into a message or a comment. Of a description, only
//! enough is kept to recognise it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tack_api::names::{VERSION, annotation};

pub const KIND: &str = "CustomResourceDefinition";
const LONGEST_TEXT: usize = 250;
const LONGEST_PATH: usize = 2048;
/// In one CRD.
const MOST_FIELDS: usize = 50_000;
const MOST_MEMBERS: usize = 1000;
/// So many letters of a description tell it from another.
const GIST: usize = 80;
/// The CEL rule of a field that cannot be changed.
pub const LOCKED: &str = "rule self == oldSelf";

/// The keywords that make the API server refuse a value of the right type.
const CONSTRAINTS: [&str; 17] = [
    "allOf",
    "anyOf",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "not",
    "oneOf",
    "pattern",
];

#[derive(Clone, Debug)]
pub struct Crd {
    pub group: String,
    pub kind: String,
    pub plural: String,
    pub scope: String,
    pub short_names: Vec<String>,
    /// Those that are served.
    pub versions: Vec<String>,
    pub columns: Vec<Column>,
    /// The group and kind that each reference leads to, by its path in the spec. Only Tack's CRDs say this.
    pub targets: BTreeMap<String, (String, String)>,
    pub spec: Node,
    pub status: Node,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub json_path: String,
    pub wide: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// As the hints write it, or `structure`, `list`, `map` or `integer or string`.
    pub r#type: &'static str,
    pub members: BTreeMap<String, Node>,
    pub item: Option<Box<Node>>,
    pub required: bool,
    /// It keeps members that it does not list.
    pub is_open: bool,
    /// Each constraint, as in `maxLength 64`.
    pub constraints: Vec<String>,
    /// What the API server fills in.
    pub default: Option<String>,
    gist: String,
}

/// Printable ASCII of a bounded length.
pub fn shown(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        if shown.len() >= LONGEST_TEXT {
            return shown + "...";
        }
        match letter {
            ' '..='~' => shown.push(letter),
            _ => shown.extend(letter.escape_default()),
        }
    }
    shown
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    shown(value.as_str().unwrap_or_default())
}

fn gist(description: &str) -> String {
    let first = description.split(". ").next().unwrap_or_default().split(".\n").next().unwrap_or_default();
    first.chars().filter(char::is_ascii_alphanumeric).take(GIST).collect()
}

impl Crd {
    /// The error says what the manifest lacks.
    pub fn of(manifest: &Value) -> Result<Self, String> {
        let (spec, names) = (&manifest["spec"], &manifest["spec"]["names"]);
        let needed = |value: &Value, path: &str| {
            let name = text(&manifest["metadata"]["name"]);
            Some(text(value)).filter(|it| !it.is_empty()).ok_or_else(|| format!("the CRD `{name}` has no {path}"))
        };
        let (group, kind) = (needed(&spec["group"], "spec.group")?, needed(&names["kind"], "spec.names.kind")?);
        let served: Vec<_> = items(&spec["versions"]).iter().filter(|it| it["served"] != false).collect();
        let version = served.iter().find(|it| it["name"] == VERSION).or(served.iter().find(|it| it["storage"] == true));
        let version = version.or(served.first()).copied().unwrap_or(&Value::Null);
        // The second place is that of apiextensions.k8s.io/v1beta1.
        let schemas = [&version["schema"]["openAPIV3Schema"], &spec["validation"]["openAPIV3Schema"]];
        let schema = schemas.into_iter().find(|it| it.is_object());
        let schema = schema.ok_or_else(|| format!("{kind} has no served version with an openAPIV3Schema"))?;
        let (columns, short_names) = (items(&version["additionalPrinterColumns"]), items(&names["shortNames"]));
        if columns.len().max(short_names.len()).max(served.len()) > MOST_MEMBERS {
            return Err(format!("{kind} passes the limit of {MOST_MEMBERS} columns, short names or versions"));
        }
        let mut budget = MOST_FIELDS;
        let mut part = |name: &str| {
            let absent = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": schema["x-kubernetes-preserve-unknown-fields"]});
            Node::of(schema["properties"].get(name).unwrap_or(&absent), name, &mut budget)
                .map_err(|problem| format!("in {kind}, {problem}"))
        };
        let column = |it: &Value| Column {
            name: text(&it["name"]),
            json_path: text(&it["jsonPath"]),
            wide: it["priority"].as_i64().is_some_and(|priority| priority > 0),
        };
        let declared = manifest["metadata"]["annotations"][annotation::REFERENCES].as_str().unwrap_or_default();
        let declared: Value = serde_json::from_str(declared).unwrap_or_default();
        let target = |it: &Value| (text(&it["path"]), (text(&it["group"]), text(&it["kind"])));
        Ok(Self {
            plural: needed(&names["plural"], "spec.names.plural")?,
            scope: shown(spec["scope"].as_str().unwrap_or("Namespaced")),
            short_names: short_names.iter().map(text).collect(),
            versions: served.iter().map(|it| text(&it["name"])).collect(),
            columns: columns.iter().map(column).collect(),
            targets: items(&declared["references"]).iter().map(target).collect(),
            spec: part("spec")?,
            status: part("status")?,
            group,
            kind,
        })
    }
}

impl Node {
    fn of(schema: &Value, path: &str, budget: &mut usize) -> Result<Self, String> {
        *budget = budget.checked_sub(1).ok_or_else(|| format!("the fields pass the limit of {MOST_FIELDS}"))?;
        if path.len() > LONGEST_PATH {
            return Err(format!("the path {} passes the limit of {LONGEST_PATH} bytes", shown(path)));
        }
        let (properties, values) = (&schema["properties"], &schema["additionalProperties"]);
        if !schema.is_object() || !(properties.is_null() || properties.is_object()) {
            return Err(format!("{path} has no valid schema"));
        }
        let r#type = match (schema["type"].as_str(), schema["format"].as_str()) {
            _ if schema["x-kubernetes-int-or-string"] == true => "integer or string",
            (Some("string"), Some("date-time")) => "timestamp",
            (Some("string"), Some("byte")) => "blob",
            (Some("string"), _) => "string",
            (Some("boolean"), _) => "boolean",
            (Some("integer"), _) => "integer",
            (Some("number"), _) => "number",
            (Some("array"), _) => "list",
            (Some("object"), _) if values.is_object() => "map",
            (Some("object"), _) => "structure",
            (None, _) if properties.is_object() => "structure",
            (None, _) if schema["type"].is_null() => "document",
            _ => return Err(format!("{path} has the unknown type {}", shown(&schema["type"].to_string()))),
        };
        let item = match r#type {
            "list" => Some(Box::new(Self::of(&schema["items"], &format!("{path}[]"), budget)?)),
            "map" => Some(Box::new(Self::of(values, &format!("{path}[]"), budget)?)),
            _ => None,
        };
        let (mut members, required) = (BTreeMap::new(), items(&schema["required"]));
        let rules = items(&schema["x-kubernetes-validations"]);
        if properties.as_object().map_or(0, |it| it.len()).max(required.len()).max(rules.len()) > MOST_MEMBERS {
            return Err(format!("{path} passes the limit of {MOST_MEMBERS} members or rules"));
        }
        for (name, member) in properties.as_object().into_iter().flatten() {
            let member = Self::of(member, &format!("{path}.{}", shown(name)), budget)?;
            members.insert(shown(name), Self { required: required.iter().any(|it| it == name), ..member });
        }
        let keywords = CONSTRAINTS.iter().filter_map(|name| Some(format!("{name} {}", schema.get(name)?)));
        let spaced = |rule: &str| rule.replace("==", " == ").split_whitespace().collect::<Vec<_>>().join(" ");
        let rules = rules.iter().filter_map(|it| Some(format!("rule {}", spaced(it["rule"].as_str()?))));
        Ok(Self {
            r#type,
            members,
            item,
            required: false,
            is_open: r#type == "document" || schema["x-kubernetes-preserve-unknown-fields"] == true || *values == true,
            constraints: keywords.chain(rules).map(|it| shown(&it)).collect(),
            default: schema.get("default").map(|it| shown(&it.to_string())),
            gist: gist(schema["description"].as_str().unwrap_or_default()),
        })
    }

    /// The item of a list or map, at any depth, or the node itself.
    pub fn innermost(&self) -> &Self {
        self.item.as_deref().map_or(self, Self::innermost)
    }

    /// Every member at any depth, parents first, by its path as the hints write it.
    pub fn descendants(&self, path: &str) -> Vec<(String, &Self)> {
        let mut all = Vec::new();
        for (name, member) in self.innermost().members.iter().filter(|_| !self.is_reference() && !self.is_secret()) {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            all.push((path.clone(), member));
            all.extend(member.descendants(&path));
        }
        all
    }

    /// It names an object, or is a list of such.
    pub fn is_reference(&self) -> bool {
        let members = &self.innermost().members;
        members.len() == 1 && members.get("from").is_some_and(|from| from.members.contains_key("name"))
    }

    /// It names a key of a Secret, or is a list of such.
    pub fn is_secret(&self) -> bool {
        self.innermost().members.keys().eq(["key", "name", "namespace"])
    }

    /// As in `list of string`.
    pub fn type_name(&self) -> String {
        match &self.item {
            Some(item) => format!("{} of {}", self.r#type, item.type_name()),
            None if self.is_reference() => "reference".into(),
            None if self.is_secret() => "Secret key".into(),
            None => self.r#type.into(),
        }
    }

    /// Whether its description starts with the same sentence, as when both come from one member of AWS's model.
    pub fn is_described_as(&self, description: &str) -> bool {
        !self.gist.is_empty() && self.gist == gist(description)
    }
}
