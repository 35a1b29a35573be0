//! A service-linked role's name is IAM's choice, and only its path and name tell what it was made from.

use tack_runtime::hooks::{Identity, Reader, Reading, Value, json, text};

const PATH: &str = "/aws-service-role/";
/// Its roles have an underscore in their names, and take no suffix.
const APPLICATION_AUTO_SCALING: &str = "application-autoscaling.amazonaws.com";

fn service_of(role: &Value) -> &str {
    text(&role["path"]).strip_prefix(PATH).unwrap_or_default().trim_end_matches('/')
}

fn suffix_of(role: &Value) -> &str {
    let suffix = text(&role["roleName"]).split_once('_').map(|(_, suffix)| suffix);
    suffix.filter(|_| !service_of(role).ends_with(APPLICATION_AUTO_SCALING)).unwrap_or_default()
}

/// The role of the spec's service and suffix.
pub fn identify<'a>(reader: Reader<'a>, spec: &'a Value) -> Reading<'a, Vec<Identity>> {
    Box::pin(async move {
        let (service, suffix) = (text(&spec["awsServiceName"]), text(&spec["customSuffix"]));
        let roles = reader.list("ListRoles", json!({"pathPrefix": format!("{PATH}{service}/")}), "roles").await?;
        let found = roles.iter().filter(|role| service_of(role) == service && suffix_of(role) == suffix);
        Ok(found.map(|role| Identity::from([("roleName".into(), text(&role["roleName"]).into())])).collect())
    })
}

pub fn observe<'a>(_: Reader<'a>, role: &'a mut Value) -> Reading<'a, ()> {
    let (service, suffix) = (json!(service_of(role)), json!(suffix_of(role)));
    role["awsServiceName"] = service;
    if suffix != "" {
        role["customSuffix"] = suffix;
    }
    Box::pin(async { Ok(()) })
}
