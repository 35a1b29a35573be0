//! Says in words where a kind's fields are read from and what an edit does, for `explain`.

use serde::Serialize;
use tack_api::description::{Action, Edit, Field, Kind, Path, Route};

use crate::Error;
use crate::resolve::{Checked, Crd};

#[derive(Serialize)]
pub struct Explained {
    pub kind: String,
    pub description: String,
    pub adoption_keys: Vec<String>,
    pub create: String,
    pub delete: String,
    pub fields: Vec<ExplainedField>,
    pub references: Vec<ExplainedReference>,
    pub status: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ExplainedField {
    pub path: String,
    pub r#type: String,
    pub read: String,
    pub edit: String,
    pub unset: String,
}

#[derive(Serialize)]
pub struct ExplainedReference {
    pub path: String,
    pub fills: String,
    pub target: String,
    pub value: String,
}

fn read_from(kind: &Kind, path: &Path) -> String {
    match kind.reads.iter().find_map(|read| Some((read, path.below(&Path::new(&read.name))?))) {
        Some((read, rest)) => format!("{} {}", read.call.operation, read.items.join(rest.as_str())).trim_end().into(),
        None => format!("{} {}", kind.read.call.operation, kind.read.items.join(path.as_str())),
    }
}

fn calls(route: &Route) -> Vec<String> {
    let calls = route.action.iter().flat_map(Action::calls);
    let hook = route.hook.iter().map(|hook| format!("hook {hook}"));
    let gap = matches!(&route.action, Some(Action::Members(members)) if members.remove_first);
    calls.map(|call| call.operation.clone()).chain(hook).chain(gap.then(|| "with a gap".into())).collect()
}

fn field(kind: &Kind, crd: &Crd, field: &Field) -> ExplainedField {
    let mut edits = Vec::new();
    for call in kind.routes.iter().filter(|route| route.fields.contains(&field.path)).flat_map(calls) {
        if !edits.contains(&call) {
            edits.push(call);
        }
    }
    let default =
        field.default.as_ref().filter(|default| *default != "").map_or("empty".into(), |default| default.to_string());
    let schema = crd.spec.at(&field.path);
    ExplainedField {
        path: field.path.to_string(),
        r#type: schema.map(|schema| schema.type_name()).unwrap_or_default(),
        read: field.read.as_ref().map_or("not returned".into(), |reading| read_from(kind, &reading.path)),
        edit: match field.edit {
            Edit::Update => edits.join(", "),
            Edit::Fixed => "refused".into(),
            Edit::Option => "shapes later calls only".into(),
        },
        unset: if schema.is_some_and(|schema| schema.required) {
            "required".into()
        } else if field.initial.is_some() && field.exclusive {
            format!("{default} at first, and once removed")
        } else if field.clearable {
            format!("{default} once removed")
        } else {
            "left to AWS".into()
        },
    }
}

pub fn kind(kind: &Kind, crd: &Crd) -> Explained {
    let mut fields: Vec<_> = kind.fields.iter().map(|described| field(kind, crd, described)).collect();
    fields.extend(kind.tags.as_ref().map(|tags| ExplainedField {
        path: tags.field.to_string(),
        r#type: crd.spec.at(&tags.field).map(|schema| schema.type_name()).unwrap_or_default(),
        read: read_from(kind, &tags.read),
        edit: [&tags.add].into_iter().chain(&tags.remove).map(|call| &*call.operation).collect::<Vec<_>>().join(", "),
        unset: "removed if Tack applied them".into(),
    }));
    let reference = |reference: &tack_api::description::Reference| ExplainedReference {
        path: reference.path.to_string(),
        fills: reference.fills.clone(),
        target: format!("{} {}", reference.target.group.split('.').next().unwrap_or_default(), reference.target.kind),
        value: reference.value.to_string(),
    };
    Explained {
        kind: kind.kind.clone(),
        description: crd.description.clone(),
        adoption_keys: kind.identity.iter().map(|key| key.name.clone()).collect(),
        create: kind.create.call.operation.clone(),
        delete: kind.delete.call.operation.clone(),
        fields,
        references: kind.references.iter().map(reference).collect(),
        status: crd.status.members.keys().cloned().collect(),
        notes: crd.notes.clone(),
    }
}

/// One kind, for a terminal.
pub fn text(checked: &Checked, name: &str) -> Result<String, Error> {
    let kinds = || checked.service.kinds.iter().zip(&checked.crds);
    let Some((described, crd)) = kinds().find(|(kind, _)| kind.kind.eq_ignore_ascii_case(name)) else {
        let names: Vec<_> = kinds().map(|(kind, _)| kind.kind.as_str()).collect();
        return Err(Error::Other(format!("{} has no kind `{name}`, only {}", checked.service.name, names.join(", "))));
    };
    let explained = kind(described, crd);
    let mut rows = vec![["FIELD", "READ FROM", "AN EDIT", "UNSET"]];
    rows.extend(explained.fields.iter().map(|it| [it.path.as_str(), &it.read, &it.edit, &it.unset]));
    let [first, second, third] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or_default());
    let table: String = rows
        .iter()
        .map(|[path, read, edit, unset]| format!("{path:first$}  {read:second$}  {edit:third$}  {unset}\n"))
        .collect();
    let references: String = explained
        .references
        .iter()
        .map(|it| format!("{} fills {} from {} {}\n", it.path, it.fills, it.target, it.value))
        .collect();
    let Explained { kind, create, delete, adoption_keys, .. } = &explained;
    Ok(format!(
        "{kind}: created by {create}, deleted by {delete}, adopted by {}\n\n{table}\n{references}",
        adoption_keys.join(" and ")
    ))
}
