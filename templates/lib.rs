//! The built-in templates. They are a crate so that `cargo package` takes them along with the generator.

/// Embeds each template under its name, so that an installed generator needs nothing beside it.
macro_rules! built_in {
    ($($name:literal,)*) => { &[$(($name, include_str!($name))),*] };
}

/// Each template's path in this folder, and its text.
pub const BUILT_IN: &[(&str, &str)] = built_in![
    "chart/Chart.yaml.tera",
    "chart/service.yaml.tera",
    "chart/templates/NOTES.txt",
    "chart/templates/_guard-rails.tpl",
    "chart/templates/_helpers.tpl",
    "chart/templates/_rules.tpl",
    "chart/templates/_settings.tpl",
    "chart/templates/controller-roles.yaml",
    "chart/templates/deployment.yaml",
    "chart/templates/guard-rails.yaml",
    "chart/templates/metrics-service.yaml",
    "chart/templates/service-account.yaml",
    "chart/templates/user-roles.yaml",
    "chart/values.schema.json",
    "chart/values.yaml.tera",
    "common/services.k8s.aws_fieldexports.yaml",
    "common/services.k8s.aws_iamroleselectors.yaml",
    "controllers/Cargo.toml.tera",
    "controllers/main.rs.tera",
    "service/Cargo.toml.tera",
    "service/Cargo.workspace.toml.tera",
    "service/adapters.rs.tera",
    "service/crd.yaml.tera",
    "service/faults.rs.tera",
    "service/iam-policy.json.tera",
    "service/lib.rs.tera",
    "service/lifecycle.rs.tera",
    "service/main.rs.tera",
    "service/mod.rs.tera",
    "service/reference.md.tera",
    "service/kind.rs.tera",
    "service/kinds.rs.tera",
    "service/shapes.rs.tera",
    "service/structs.rs.tera",
];
