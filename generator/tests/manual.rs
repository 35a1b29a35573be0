//! The generated pages of the manual.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tack_generate::diagnostics::Diagnostics;
use tack_generate::hints::{Document, json_schema};
use tack_generate::manual::keys;
use tack_generate::project::Project;
use tack_generate::render::Templates;

const HINTS: &str = r#"format: 2
service: iam
sdk: 1.145.1
errors: {notFound: [NoSuchEntity]}
kinds:
  Role:
    description: "A <b>role</b> | *starred*"
    notes: ["1. See [this](../x.md) for `a<b`,\n# not ![that](javascript:x)"]
    identity: [{name: name}]
    create: {operation: CreateRole}
    read: {operation: GetRole}
    reads: {tagged: {operation: ListRoleTags}}
    spec:
      name: {create: roleName}
      assumeRolePolicyDocument: {fixed: true, writeOnly: true, ref: {to: s3/Bucket, value: spec.policy}}
    tags: {add: TagRole, remove: UntagRole, read: tagged}
    delete: {operation: DeleteRole}
"#;
const EXAMPLE: &str = "apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: app} # ```
spec: {name: app, assumeRolePolicyDocumentRef: {from: {name: logs}}}
";

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// What a command that must succeed says on the side, and the reference page afterwards.
fn run(folder: &Path, arguments: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tack-generate"));
    let output = command.current_dir(folder).args(arguments).arg("--runtime").arg(workspace()).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    (notes, fs::read_to_string(folder.join("docs/kinds/iam.md")).unwrap())
}

fn generated(example: Option<&str>) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("generator.yaml"), HINTS).unwrap();
    fs::create_dir(folder.path().join("examples")).unwrap();
    if let Some(example) = example {
        fs::write(folder.path().join("examples/role.yaml"), example).unwrap();
    }
    run(folder.path(), &["generate"])
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

#[test]
fn a_kind_shows_its_example_fields_references_and_drift_check_with_text_kept_as_text() {
    let parts = [
        &format!("````yaml\n{EXAMPLE}````"),
        "It needs the Bucket `logs`.",
        "The fields of <code>spec.tags</code>",
        "| `assumeRolePolicyDocumentRef` | `assumeRolePolicyDocument` | Bucket of `s3` | `spec.policy` |",
        "| `ListRoleTags` | Once for each resource |",
        "- Changes to `assumeRolePolicyDocument`, which AWS does not return.",
        r"| [Role](#role) | A \<b>role\</b> \| \*starred\* |",
        r"- 1\. See [this](../x.md) for `a<b`, # not !\[that](javascript:x)",
    ];
    assert_says(&generated(Some(EXAMPLE)).1, &parts);
}

#[test]
fn a_missing_or_broken_example_is_named_and_stops_nothing() {
    assert_says(&generated(None).1, &["Write one in `examples/role.yaml`"]);
    let cases = [
        ("spec: {", "spec: {{", "not valid YAML"),
        ("kind: Role", "kind: User", "must have"),
        ("name: app,", "name: app, colour: red,", "no field `spec.colour`"),
        ("name: app,", "name: 5,", "`spec.name` must be of type string"),
    ];
    for (from, to, fault) in cases {
        let (notes, page) = generated(Some(&EXAMPLE.replace(from, to)));
        assert_says(&notes, &["leaves out examples/role.yaml", fault]);
        assert_says(&page, &["`examples/role.yaml` is left out", fault]);
    }
}

#[test]
fn init_writes_the_page_that_generate_would() {
    let folder = tempfile::tempdir().unwrap();
    let (_, page) = run(folder.path(), &["init", "iam", "--kinds", "Group", "--sdk", "1.145.1"]);
    assert_says(&page, &["name: example-group"]);
    assert_eq!(run(folder.path(), &["generate"]).1, page);
}

#[test]
fn every_shipped_kind_shows_its_example() {
    for file in fs::read_dir(workspace().join("docs/kinds")).unwrap() {
        let path = file.unwrap().path();
        let page = fs::read_to_string(&path).unwrap();
        assert_eq!(page.matches(" example\n\n```").count(), page.matches("\n## ").count() - 1, "{path:?}");
    }
}

#[test]
fn every_hint_key_has_one_entry_with_a_description_and_a_valid_example() {
    let page = keys::page(&Project::at(&workspace()), &Templates::load(None).unwrap()).unwrap();
    let schema = json_schema();
    let definitions = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let count = |it: &Value| it["properties"].as_object().map(|it| it.len()).or(it["oneOf"].as_array().map(Vec::len));
    let entries: Vec<_> = page.split("\n### ").skip(1).collect();
    assert_eq!(entries.len(), definitions.filter_map(count).sum::<usize>());

    for entry in entries {
        let (heading, rest) = entry.split_once("\n\n").unwrap();
        assert!(!rest.starts_with('\n'), "{heading} needs a doc comment in generator/src/hints");
        let example = rest.split("```yaml\n").nth(1).and_then(|it| it.split("```").next());
        let example = example.unwrap_or_else(|| panic!("{heading} needs a use, or one in manual/keys/made-up.yaml"));
        assert_says(example, &[heading.trim_matches('`').rsplit('.').next().unwrap()]);

        let mut hints = Document::read(HINTS).ok().unwrap().value();
        let is_of_kind = example.lines().next().unwrap().contains(" kind");
        let holder = if is_of_kind { &mut hints["kinds"]["Role"] } else { &mut hints };
        let excerpt = Document::read(example).ok().unwrap().value();
        holder.as_object_mut().unwrap().extend(excerpt.as_object().unwrap().clone());
        let diagnostics = Diagnostics::default();
        Document::parse(&hints.to_string(), &diagnostics);
        assert_eq!(diagnostics.into_vec(), [], "{heading}");
    }
}
