//! Where one kind and its CloudFormation schema disagree.

use std::collections::BTreeSet;

use tack_api::description::{Edit, Field, Kind, Path};

use super::schemas::{Schema, covers};

#[derive(Debug, PartialEq)]
pub struct Disagreement {
    /// A field as in `spec.path`, or an IAM action.
    pub subject: String,
    pub message: String,
}

/// The members of the property at `pointer` that are among `pointers`, as dotted paths.
fn within(pointers: &[String], pointer: &str) -> Vec<String> {
    let inner = pointers.iter().filter_map(|inner| inner.strip_prefix(pointer)?.strip_prefix('/'));
    inner.map(|rest| rest.replace("*/", "").replace('/', ".")).collect()
}

/// A field goes by its own name, or by the one that it has in the create call or in the record.
fn pointer_of(field: &Field, schema: &Schema) -> Option<String> {
    let created = field.create.as_ref().map(|target| &target.member);
    let names = [&field.path].into_iter().chain(created).chain(field.read.as_ref().map(|reading| &reading.path));
    let mut pointers = names.filter_map(|name| schema.pointer(name.as_str()));
    pointers.find(|pointer| !covers(&schema.read_only_properties, pointer))
}

/// Whether the spec has this member of a field, in any letter case.
fn has_member(kind: &Kind, field: &Path, member: &str) -> bool {
    let found = member.split('.').try_fold(kind.node(field), |node, segment| {
        node.innermost().members.iter().find(|(name, _)| name.eq_ignore_ascii_case(segment)).map(|(_, node)| node)
    });
    found.is_some()
}

/// Fields that the schema does not have under a like name are not compared.
pub fn fields(kind: &Kind, schema: &Schema) -> Vec<Disagreement> {
    let mut found = Vec::new();
    for field in kind.fields.iter().filter(|field| field.edit != Edit::Option) {
        let Some(pointer) = pointer_of(field, schema) else { continue };
        let is_create_only = covers(&schema.create_only_properties, &pointer);
        let fixed_members = within(&schema.create_only_properties, &pointer);
        let may_be_fixed = !fixed_members.is_empty() || covers(&schema.conditional_create_only_properties, &pointer);
        let is_write_only = covers(&schema.write_only_properties, &pointer);
        let may_be_unread = !within(&schema.write_only_properties, &pointer).is_empty();
        let (is_fixed, is_read) = (field.edit == Edit::Fixed, field.read.is_some());
        let claims = [
            (is_create_only && !is_fixed, "cannot change it, and the hints do"),
            (
                !is_fixed && fixed_members.iter().any(|it| has_member(kind, &field.path, it)),
                "cannot change a member of it, and the hints do",
            ),
            (is_fixed && !is_create_only && !may_be_fixed, "can change it, and the hints refuse to"),
            (is_write_only && is_read, "cannot read it back, and the hints do"),
            (!is_read && !is_write_only && !may_be_unread, "reads it back, and the hints do not"),
        ];
        for (_, claim) in claims.into_iter().filter(|(holds, _)| *holds) {
            let subject = format!("spec.{}", field.path);
            found.push(Disagreement { message: format!("`{subject}`: {} {claim}", schema.type_name), subject });
        }
    }
    found
}

/// A handler's calls to the kind's own service are its own affair. What it needs of other services is mostly what
/// AWS checks on the caller, which no API model tells.
pub fn actions(schema: &Schema, own_prefix: &str, granted: &BTreeSet<String>) -> Vec<Disagreement> {
    let needed: BTreeSet<_> = schema.handlers.values().flat_map(|handler| &handler.permissions).collect();
    let is_foreign = |action: &&String| action.split(':').next() != Some(own_prefix);
    let lacking =
        needed.into_iter().filter(is_foreign).filter(|it| !granted.iter().any(|has| has.eq_ignore_ascii_case(it)));
    let disagree = |action: &String| Disagreement {
        subject: action.clone(),
        message: format!("{} needs `{action}`, and `permissions` lacks it", schema.type_name),
    };
    lacking.map(disagree).collect()
}
