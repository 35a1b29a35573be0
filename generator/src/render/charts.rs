//! The Helm charts: one for each service, one for all, and the library that holds the templates of both.
//!
//! In Tack's workspace the charts link to the one library. A service elsewhere gets a copy of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{Rendering, Templates, VERSION, tenancy, title};
use crate::output::{Files, Links, MARK};
use crate::project::Project;
use crate::{Error, input};

const LIBRARY: &str = "charts/library";
const UMBRELLA: &str = "charts/tack";
/// Where the chart of all services keeps what it knows of each.
const SERVICES: &str = "charts/tack/charts/tack-services";
const TENANT_RULES: &str = "tenant-rules.yaml";
const ALERTS: &str = "prometheus-alerts.yaml";

/// Tack's own services, for a generator that runs outside the workspace. Generating inside it keeps the file current.
const SHIPPED: &str = include_str!("../../shipped-services.txt");

/// One service's chart, by its paths from the service's folder.
pub(super) fn single(Rendering { checked, model, templates, project, .. }: &Rendering<'_>) -> Result<Files, Error> {
    let service = &checked.service;
    let mut targets = BTreeMap::<_, BTreeSet<_>>::new();
    let references = service.kinds.iter().flat_map(|kind| &kind.references);
    for target in references.map(|it| &it.target).filter(|it| it.group != service.group) {
        targets.entry(&target.group).or_default().insert(&target.plural);
    }
    let context = json!({
        "name": service.name,
        "group": service.group,
        "title": title(model),
        "version": VERSION,
        "services": shipped(project),
        "kinds": service.kinds.iter().zip(&checked.crds).map(|(kind, crd)| tenancy::facts(kind, crd)).collect::<Value>(),
        "targets": targets.iter().map(|(group, plurals)| json!({"group": group, "plurals": plurals})).collect::<Value>(),
        "secrets": service.kinds.iter().any(|kind| kind.spec.holds_secret()),
    });
    let mut files = folder(templates, "chart/", "chart", &context)?;
    if !project.is_workspace {
        files.extend(folder(templates, "library/", "chart/charts/tack-library", &context)?);
    }
    Ok(files)
}

/// The part of the workspace's charts that lies outside the services' folders.
pub struct Shared {
    pub files: Files,
    pub links: Links,
    /// Folders that hold no other generated file.
    pub folders: Vec<PathBuf>,
}

/// `generated` holds the files of the services in `names`. What other services have in the chart is left alone.
pub fn shared(project: &Project, templates: &Templates, names: &[String], generated: &Files) -> Result<Shared, Error> {
    let services = shipped(project);
    let context = json!({"name": "", "version": VERSION, "services": services});
    let (umbrella, header) = (Path::new(UMBRELLA), format!("# Generated {MARK}. Do not edit.\n"));
    let mut files = folder(templates, "library/", LIBRARY, &context)?;
    let alerts = files.get(&Path::new(LIBRARY).join(ALERTS)).cloned();
    files.extend(alerts.map(|text| (Path::new("packaging").join(ALERTS), text)));
    files.extend(folder(templates, "umbrella/", UMBRELLA, &context)?);
    files.insert(umbrella.join("values.yaml"), templates.render("chart/values.yaml.tera", &context)?);
    let (schema, value_names) = umbrella_schema(templates, &services)?;
    files.insert(umbrella.join("values.schema.json"), format!("{schema:#}\n"));
    files.insert(umbrella.join("value-names.txt"), format!("{header}{}\n", value_names.join("\n")));
    files.insert("generator/shipped-services.txt".into(), format!("{header}{}\n", services.join("\n")));

    let mut links = Links::from([
        (umbrella.join("charts/tack-library"), "../../library".into()),
        (Path::new(SERVICES).join("definitions"), "../../../../crds".into()),
    ]);
    let mut folders = vec![LIBRARY.into(), umbrella.join("templates")];
    for name in names {
        let (own, here) = (project.folder(name).join("chart"), Path::new(SERVICES).join(name));
        links.insert(own.join("charts/tack-library"), Path::new("../../../..").join(LIBRARY));
        files.extend(generated.get(&own.join("service.yaml")).map(|text| (here.join("service.yaml"), text.clone())));
        let rules = project.root.join(own).join(TENANT_RULES);
        if rules.exists() {
            let text = input::text(&rules, input::MIB)?.replace("\r\n", "\n");
            files.insert(here.join(TENANT_RULES), format!("{header}{text}"));
        }
        folders.push(here);
    }
    if names == services {
        folders = vec![LIBRARY.into(), UMBRELLA.into()];
    }
    Ok(Shared { files, links, folders })
}

fn shipped(project: &Project) -> Vec<String> {
    let here = project.is_workspace.then(|| project.services(&[]).ok()).flatten();
    here.unwrap_or_else(|| SHIPPED.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect())
}

/// Renders or copies each template under `from`.
fn folder(templates: &Templates, from: &str, to: &str, context: &Value) -> Result<Files, Error> {
    let file = |(name, text): (&str, &str)| match name.strip_suffix(".tera") {
        Some(rendered) => Ok((Path::new(to).join(rendered), templates.render(&format!("{from}{name}"), context)?)),
        None => Ok((Path::new(to).join(name), text.to_owned())),
    };
    templates.under(from).map(file).collect()
}

/// The schema of one service's values holds under each service's name, and for what they can share, at the top too.
/// Also returns the names at the top that are not services.
fn umbrella_schema(templates: &Templates, services: &[String]) -> Result<(Value, Vec<String>), Error> {
    let unfit = |cause: String| Error::Other(format!("template chart/values.schema.json cannot be used: {cause}"));
    let text = templates.under("chart/").find(|(name, _)| *name == "values.schema.json").unwrap_or_default().1;
    let mut schema: Map<String, Value> = serde_json::from_str(text).map_err(|error| unfit(error.to_string()))?;
    let mut take = |key: &str| match schema.remove(key) {
        Some(Value::Object(members)) => Ok(members),
        _ => Err(unfit(format!("it has no `{key}`"))),
    };
    let (mut definitions, mut top) = (take("definitions")?, take("properties")?);

    let mut own = top.clone();
    let switch = json!({"type": ["boolean", "null"]});
    own.insert("enabled".into(), switch.clone());
    remove(&mut own, &["tack-library", "metrics/properties/prometheusRule"]);
    let closed =
        |properties| json!({"type": ["object", "null"], "additionalProperties": false, "properties": properties});
    definitions.insert("service".into(), closed(own.into()));

    remove(&mut top, &["nameOverride", "fullnameOverride", "reconcile/properties/resources"]);
    remove(
        &mut top,
        &["reconcile/properties/resourceResyncPeriods", "reconcile/properties/resourceMaxConcurrentSyncs"],
    );
    top.insert("services".into(), json!({"type": ["array", "null"], "items": {"type": "string"}}));
    top.insert("crds".into(), closed(json!({"services": switch, "shared": switch})));
    top.insert("tack-services".into(), json!({"$comment": "Helm makes this for the chart of that name."}));
    let names = top.keys().cloned().collect();
    top.extend(services.iter().map(|name| (name.clone(), json!({"$ref": "#/definitions/service"}))));

    let others = json!({"$comment": "ACK's other services may be listed, if disabled. The templates see to that."});
    schema.insert("patternProperties".into(), json!({"^[a-z0-9]+$": others}));
    schema.insert("definitions".into(), definitions.into());
    schema.insert("properties".into(), top.into());
    Ok((schema.into(), names))
}

/// Slashes part the keys of a path.
fn remove(members: &mut Map<String, Value>, paths: &[&str]) {
    for path in paths {
        let Some((key, rest)) = path.split_once('/') else {
            members.remove(*path);
            continue;
        };
        if let Some(Value::Object(below)) = members.get_mut(key) {
            remove(below, &[rest]);
        }
    }
}
