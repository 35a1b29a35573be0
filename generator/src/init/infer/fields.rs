//! The spec's fields, and where each is read back.

use tack_api::description::{Path, Type};
use tack_api::names::VARIABLES;

use super::calls::Call;
use super::defaults::stated_default;
use super::meaning::{Slot, slots};
use super::resource::{Resource, input, is_account, operation, output};
use super::tags::Tagging;
use crate::init::yaml::Map;
use crate::model::{Member, ShapeForm};
use crate::naming::{crd_key, pascal, snake};
use crate::resolve::{Schema, Ty};

/// Unread booleans that start so are about the request, not the resource.
const OPTIONS: [&str; 6] = ["apply", "bypass", "force", "publish", "skip", "validate"];
const POLICIES: [&str; 6] =
    ["policy", "policyDocument", "resourcePolicy", "accessPolicy", "accessPolicies", "assumeRolePolicyDocument"];
const HANDLES: [&str; 3] = ["ARN", "ID", "Name"];
const SECRETS: [&str; 7] = ["password", "secret", "secretstring", "privatekey", "authtoken", "accesstoken", "apikey"];

pub struct Field<'m> {
    pub name: String,
    /// Its member of the create call. For an attribute, that is the whole map.
    pub slot: Slot<'m>,
    /// Where the create call has that member, if not under the field's name.
    pub create: Option<String>,
    pub attribute: Option<String>,
    /// Its type, without what is omitted.
    pub ty: Ty<'m>,
    pub omit: Vec<String>,
    /// Where the record has it.
    pub read: Option<String>,
    pub required: bool,
    pub is_key: bool,
    /// While it is unset, the create call has the client token there.
    pub is_token: bool,
    /// What stands for a key that is left out.
    pub default: Option<String>,
    /// AWS stores it in lower case.
    pub is_lower_case: bool,
    /// CloudFormation replaces the resource to change it.
    pub is_create_only: bool,
    /// CloudFormation does not read it back.
    pub is_write_only: bool,
    /// The record has it percent-encoded.
    pub is_encoded: bool,
    /// The create call does not take it.
    pub is_later: bool,
    pub routed: bool,
    /// The `ref` hint.
    pub reference: Option<Map>,
}

#[derive(Default)]
pub struct Spec<'m> {
    pub fields: Vec<Field<'m>>,
    /// Extra reads, by name.
    pub reads: Vec<(String, Map)>,
    pub left_out: Vec<&'m str>,
}

impl<'m> Resource<'m> {
    pub fn spec(&self, tagging: Option<&Tagging<'m>>) -> Spec<'m> {
        let mut spec = Spec::default();
        for slot in self.created() {
            let is_key = self.keys.iter().any(|key| key.created.is_none() && key.name == slot.key());
            let is_stream = matches!(slot.ty.shape().map(|shape| &shape.form), Some(ShapeForm::Unsupported));
            let is_assigned =
                self.keys.iter().any(|key| key.created.is_some() && slot.meaning(&self.noun) == key.meaning);
            // A structure that reads return too has members that only AWS sets.
            let is_wrapped = self.create_path(slot.key()) != slot.key();
            let is_output = is_wrapped
                && (self.is_listed(|it| &it.read_only_properties, slot.key()) || slot.meaning(&self.noun).of.is_none());
            let is_unwanted = slot.member.deprecated
                || is_output
                || is_stream
                || is_assigned
                || is_account(slot.key())
                || matches!(slot.key(), "dryRun" | "overwrite");
            let attributes = attributes(&slot);
            let is_token = slot.is_token() || self.unmarked_token() == Some(slot.key());
            if is_token || tagging.is_some_and(|tagging| tagging.created == Some(slot.key())) {
                continue;
            } else if is_unwanted && !slot.member.required && !is_key {
                spec.left_out.push(slot.key());
            } else if attributes.is_empty() {
                let field = self.field(slot, is_key, &mut spec.reads);
                spec.fields.push(field);
            } else {
                spec.fields.extend(attributes.into_iter().map(|attribute| self.attribute(&slot, attribute)));
            }
        }
        spec
    }

    fn attribute(&self, slot: &Slot<'m>, attribute: String) -> Field<'m> {
        let path = format!("attributes.{attribute}");
        Field {
            name: crd_key(&attribute),
            read: self.record.has(&path).then_some(path),
            attribute: Some(attribute),
            ty: Ty::Scalar(Type::String),
            required: false,
            ..Field::new(slot.clone(), false)
        }
    }

    fn field(&self, slot: Slot<'m>, is_key: bool, reads: &mut Vec<(String, Map)>) -> Field<'m> {
        let mut field = Field::new(slot.clone(), is_key);
        field.default = self.keys.iter().find(|key| is_key && key.name == slot.key()).and_then(|it| it.default.clone());
        field.required &= field.default.is_none();
        field.create = Some(self.create_path(slot.key())).filter(|path| *path != field.name);
        field.is_lower_case = slot.is_text()
            && (self.schema.is_some_and(|schema| schema.is_lower_cased(slot.key()))
                || slot.member.documentation.contains("stored as a lowercase string"));
        field.is_create_only = self.is_listed(|it| &it.create_only_properties, slot.key());
        // What a record shows under such a name may be masked, or may be what AWS has made of it.
        field.is_write_only = !is_key && self.is_listed(|it| &it.write_only_properties, slot.key());
        if field.is_write_only {
            return field;
        }
        let held =
            self.places(&slot).into_iter().filter_map(|path| Some((self.record.reach(&Path::new(&path)).ok()?, path)));
        for (held, path) in held.filter(|(held, _)| !held.crosses_list || slot.is_list() && slot.takes_text()) {
            let mut schema = Schema::of(&slot.ty, String::new());
            if let Some(omit) = trim(&mut schema, &slot.ty, &held.gathered(), &Path::default()) {
                field.is_encoded = slot.is_text() && self.is_encoded(held.member);
                (field.read, field.omit, field.ty) = (Some(path), omit, schema.ty());
                return field;
            }
        }
        if let Some(read) = self.own_read(&slot).filter(|_| !is_key && !field.is_secret()) {
            field.read = Some(field.name.clone());
            reads.push((field.name.clone(), read));
        }
        field
    }

    /// Whether the documentation says that a member of the record, which is a policy, comes percent-encoded.
    fn is_encoded(&self, member: Option<&Member>) -> bool {
        let texts = |it: &Member| format!("{} {}", it.documentation, self.read.documentation);
        member.is_some_and(|it| POLICIES.contains(&it.key.as_str()) && texts(it).contains("URL-encoded"))
    }

    /// Where a record may have what `slot` sets, the likeliest first.
    fn places(&self, slot: &Slot<'m>) -> Vec<String> {
        let key = slot.key();
        let mut places = vec![key.to_owned()];
        if slot.is_text() && slot.meaning(&self.noun).of.is_none() {
            places.extend(self.held(&self.record, key, &slot.meaning(&self.noun)).map(str::to_owned));
        }
        let wraps = |outer: &Slot<'m>| {
            outer.key().strip_prefix(key).is_some_and(|rest| matches!(rest, "Summary" | "Response"))
                || ["config", "configuration", "settings"].contains(&outer.key())
                || !outer.is_list() && key.strip_prefix(outer.key()).is_some_and(|rest| HANDLES.contains(&rest))
        };
        places.extend(
            slots(&self.record).iter().filter(|outer| wraps(outer)).map(|outer| format!("{}.{key}", outer.key())),
        );
        // `securityGroupIDs` are the `securityGroupID` of each of the `securityGroups`.
        if let Some(one) = key.strip_suffix('s').filter(|_| slot.is_list()) {
            places.extend(HANDLES.iter().filter_map(|it| Some(format!("{}s.{one}", one.strip_suffix(it)?))));
        }
        if key.eq_ignore_ascii_case(&format!("{}Description", self.noun.0)) {
            places.push("description".into());
        }
        places
    }

    /// A read such as `GetKeyPolicy`, for a field that the record lacks.
    fn own_read(&self, slot: &Slot<'m>) -> Option<Map> {
        let names = ["Get", "Describe"].map(|verb| format!("{verb}{}{}", self.noun.0, pascal(slot.key())));
        let read = names
            .iter()
            .find_map(|name| operation(self.model, name))
            .filter(|read| !self.record.has(slot.key()) && self.published.allows(read))?;
        let call = self.call(read, true).filter(Call::is_complete)?;
        let held = output(self.model, read).reach(&slot.key().into()).ok()?;
        slot.ty
            .misfit(&held.ty)
            .is_none()
            .then(|| call.hints().with("items", slot.key()).with("emptyOn", self.not_found_codes(read)))
    }

    /// The operation that sets attributes, and the attributes that its documentation lists.
    pub fn attribute_setter(&self) -> Option<(Call<'m>, Vec<String>)> {
        let setter = operation(self.model, &format!("Set{}Attributes", self.noun.0))?;
        let listed =
            input(self.model, setter).iter().flat_map(|slot| documented_names(&slot.member.documentation)).collect();
        Some((self.call(setter, true)?, listed))
    }
}

/// The keys of a map named `attributes`. Its enum holds the read-only ones too, so the documentation decides.
fn attributes(slot: &Slot<'_>) -> Vec<String> {
    let is_map = slot.key() == "attributes"
        && slot.ty.kind() == Type::Map
        && slot.ty.item().is_some_and(|it| it.kind() == Type::String);
    let mut names = if is_map { documented_names(&slot.member.documentation) } else { Vec::new() };
    names.retain(|name| slot.ty.has(name));
    names.sort();
    names.dedup();
    names
}

/// The names in list items of the form `- Name – what it is`.
fn documented_names(documentation: &str) -> Vec<String> {
    let name = |line: &str| {
        let (name, rest) = line.strip_prefix("- ")?.split_once(' ')?;
        let is_name =
            name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
        (is_name && rest.starts_with(['–', '-'])).then(|| name.to_owned())
    };
    documentation.lines().filter_map(name).collect()
}

/// Takes out of `schema` the optional members that `held` lacks, and returns their paths. Nothing if that cannot
/// make it fit.
fn trim(schema: &mut Schema, sent: &Ty<'_>, held: &Ty<'_>, at: &Path) -> Option<Vec<String>> {
    if schema.ty().misfit(held).is_none() {
        return Some(Vec::new());
    }
    if schema.r#type != held.kind() {
        return None;
    }
    if let Some(item) = &mut schema.item {
        return trim(item, &sent.item()?, &held.item()?, at);
    }
    let (mut omitted, held) = (Vec::new(), slots(held));
    for slot in slots(sent) {
        let (Some(member), path) = (schema.members.get_mut(slot.key()), at.join(slot.key())) else { continue };
        match held.iter().find(|it| it.key() == slot.key()).and_then(|held| trim(member, &slot.ty, &held.ty, &path)) {
            Some(inner) => omitted.extend(inner),
            None if slot.member.required => return None,
            None => {
                schema.members.remove(slot.key());
                omitted.push(path.to_string());
            }
        }
    }
    (!schema.members.is_empty()).then_some(omitted)
}

impl<'m> Field<'m> {
    pub fn new(slot: Slot<'m>, is_key: bool) -> Self {
        // Every kind has `spec.variables`, so a member of that name needs another.
        let name = if slot.key() == VARIABLES { "ownVariables" } else { slot.key() };
        let (name, ty, required) = (name.to_owned(), slot.ty.clone(), slot.member.required || is_key);
        Self {
            name,
            create: (slot.key() == VARIABLES).then(|| VARIABLES.to_owned()),
            slot,
            attribute: None,
            ty,
            omit: Vec::new(),
            read: None,
            required,
            is_key,
            is_token: false,
            default: None,
            is_lower_case: false,
            is_create_only: false,
            is_write_only: false,
            is_encoded: false,
            is_later: false,
            routed: false,
            reference: None,
        }
    }

    /// One that the create call does not take, and that has a route.
    pub fn later(slot: Slot<'m>, read: String) -> Self {
        Self { read: Some(read), required: false, is_later: true, routed: true, ..Self::new(slot, false) }
    }

    pub fn is_secret(&self) -> bool {
        let name = self.name.to_lowercase();
        self.read.is_none()
            && !self.is_key
            && self.ty.kind() == Type::String
            && SECRETS.iter().any(|ending| name.ends_with(ending))
    }

    pub fn is_option(&self) -> bool {
        let first_word = snake(&self.name).split('_').next().map(str::to_owned).unwrap_or_default();
        self.read.is_none() && self.ty.kind() == Type::Boolean && OPTIONS.contains(&first_word.as_str())
    }

    pub fn comparison(&self) -> Option<&'static str> {
        let is_json = match &self.attribute {
            Some(name) => name.ends_with("Policy"),
            None => {
                self.slot.member.documentation.contains("JSON")
                    || ["definition", "eventPattern"].contains(&self.name.as_str())
            }
        };
        if self.is_lower_case && (self.is_key || self.read.is_some()) {
            Some("lowerCase")
        } else if self.ty.kind() != Type::String || self.read.is_none() || self.is_key || !self.slot.values().is_empty()
        {
            None
        } else if POLICIES.contains(&self.name.as_str()) {
            Some("policy")
        } else if ["kmskey", "kmskeyid", "kmskeyidentifier"].iter().any(|it| self.name.to_lowercase().ends_with(it)) {
            Some("kmsKey")
        } else {
            is_json.then_some("document")
        }
    }

    /// Adds the field's rules, and what was chosen in them, to the hints of a spec.
    pub fn write(&self, spec: &mut Map) {
        let flag = |on: bool| on.then_some(true);
        let is_plain = !self.is_key && !self.is_option();
        let (write_only, fixed) = (is_plain && self.read.is_none() && !self.is_secret(), is_plain && !self.routed);
        let can_reset = self.routed && self.read.is_some() && !self.required && self.attribute.is_none();
        let reset = stated_default(&self.slot).filter(|_| can_reset);
        let rules = Map::default()
            .with_some("attribute", self.attribute.as_ref())
            .with_some("create", self.create.as_ref())
            .with_some("required", self.is_token.then_some(false))
            .with_some("required", flag(self.required && !self.slot.member.required && self.reference.is_none()))
            .with_some("read", self.read.as_ref().filter(|path| **path != self.name && self.attribute.is_none()))
            .with_some("ref", self.reference.clone())
            .with_some("default", self.default.as_ref())
            .with_some("default", reset.clone())
            .with_some("encoded", flag(self.is_encoded))
            .with_some("compare", self.comparison())
            .with_some("secret", flag(self.is_secret()))
            .with_some("option", flag(self.is_option()))
            .with_some("writeOnly", flag(write_only))
            .with_some("fixed", flag(fixed))
            .with("omit", self.omit.clone());
        spec.keep(&self.name, rules);
        let is_sensitive = self.slot.ty.shape().is_some_and(|shape| shape.sensitive) && !self.is_secret();
        let choices = [
            (write_only && !self.is_write_only, "No read was found, so drift goes unseen."),
            (fixed && !self.is_create_only && !self.is_token, "No update was found, so an edit is refused."),
            (
                self.default.as_deref() == Some(""),
                "Unset, it is left out of calls. If AWS has a name for that, make it the `default`.",
            ),
            (self.is_secret(), "Taken from a Secret, going by its name."),
            (is_sensitive, "AWS marks it sensitive; `secret: true` would take it from a Secret."),
            (self.is_option(), "Taken for an option of the request, going by its name."),
            (!self.omit.is_empty(), "Members that the read does not return are omitted."),
        ];
        let made: Vec<_> = choices.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect();
        if !made.is_empty() {
            spec.choice(&self.name, made.join(" "));
        }
    }
}
