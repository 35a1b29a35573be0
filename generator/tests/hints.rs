//! The generator as a user runs it, on small hint files against the pinned IAM model.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::*;
use serde_json::{Value, json};
use tack_generate::diagnostics::{self, Diagnostics};
use tack_generate::hints::{Document, LARGEST_HINTS};
use tack_generate::model::{self, ModelSource};
use tack_generate::resolve::{Lock, resolve};

const HINTS: &str = r#"format: 2
service: iam
sdk: 1.145.1
errors: {notFound: [NoSuchEntity]}
kinds:
  Role:
    identity: [{name: name}]
    create: {operation: CreateRole}
    read: {operation: GetRole}
    spec:
      name: {create: roleName}
      assumeRolePolicyDocument: {fixed: true}
      description: {default: ""}
    status: {roleLastUsed}
    update:
      - {fields: [description], set: UpdateRole}
    delete: {operation: DeleteRole}
    cloudFormation: {differences: [{in: [spec.assumeRolePolicyDocument], because: The tests need a fixed field.}]}
"#;
const CRD: &str = "crds/iam/iam.services.k8s.aws_roles.yaml";

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A folder of its own with one service.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(hints: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("generator.yaml", hints);
        folder
    }

    fn generated() -> Self {
        let folder = Self::with(HINTS);
        folder.run(&["generate"]).unwrap();
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, &self.read(name).replace(from, to));
    }

    /// Everything that the command printed, as an error if it failed.
    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tack-generate"));
        command.current_dir(self.0.path()).args(arguments);
        if !["explain", "migrate"].contains(&arguments[0]) {
            command.arg("--runtime").arg(workspace());
        }
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{printed}");
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }
}

/// What the generator says of `HINTS` with some text replaced. It must fail, and write nothing.
fn refusal(replacements: &[(&str, &str)]) -> String {
    let folder = Folder::with(HINTS);
    replacements.iter().for_each(|(from, to)| folder.edit("generator.yaml", from, to));
    let message = folder.run(&["generate"]).unwrap_err();
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1, "a file was written");
    message
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(message.contains(part), "{part:?} is not in:\n{message}"));
}

#[test]
fn the_committed_output_is_current() {
    let output =
        Command::new(env!("CARGO_BIN_EXE_tack-generate")).current_dir(workspace()).arg("check").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_field_without_an_update_route_is_refused() {
    assert_says(
        &refusal(&[("{fixed: true}", "{}")]),
        &["`assumeRolePolicyDocument` has no update route", "generator.yaml:12:7"],
    );
}

#[test]
fn a_route_in_one_direction_is_not_enough() {
    assert_says(
        &refusal(&[("set: UpdateRole", "set: UpdateRole, direction: up")]),
        &["`description` has no update route"],
    );
}

#[test]
fn a_field_cannot_take_the_name_of_the_variables() {
    let message = refusal(&[("      description:", "      variables: {type: string}\n      description:")]);
    assert_says(&message, &["every kind has `spec.variables` already", "generator.yaml:13:7"]);
}

#[test]
fn a_field_without_a_read_source_is_refused() {
    let message = refusal(&[("      description:", "      colour: {type: string, fixed: true}\n      description:")]);
    assert_says(&message, &["`colour` has no read source", "`writeOnly`"]);
}

#[test]
fn every_mistake_is_reported_in_one_run_with_its_place_and_the_nearest_name() {
    let message = refusal(&[("UpdateRole", "UpdateRol"), ("{default:", "{defualt:"), ("roleLastUsed", "RoleLastUsed")]);
    assert_says(&message, &["generator.yaml:16:38", "set: UpdateRol}", "^^^^^^^^^", "did you mean `UpdateRole`?"]);
    assert_says(&message, &["generator.yaml:13:21", "did you mean `default`?", "did you mean `roleLastUsed`?"]);
    assert_eq!(message.matches("error:").count(), 3, "{message}");
}

#[test]
fn a_hint_without_effect_is_refused() {
    assert_says(&refusal(&[("{fixed: true}", "{fixed: true, oneWay: true}")]), &["`oneWay` has no effect"]);
    let unused = "    reads: {spare: {operation: ListRoleTags}}\n    spec:";
    assert_says(&refusal(&[("    spec:", unused)]), &["nothing uses the read `spare`"]);
}

#[test]
fn a_resource_that_could_not_be_found_again_is_refused() {
    let assigned = "[{name: roleID, as: [roleName]}]";
    assert_says(
        &refusal(&[("[{name: name}]", assigned), ("{roleLastUsed}", "{roleID}")]),
        &["could not be found again"],
    );
}

#[test]
fn files_that_are_not_hints_are_refused_with_the_cause() {
    assert_says(&refusal(&[("format: 2", "format: 3")]), &["format 1 and 2, not 3"]);
    assert_says(&refusal(&[("service: iam", "service: iam\nservice: iam")]), &["duplicate", "generator.yaml:3:1"]);
    assert_says(&refusal(&[("service: iam", "service: iamm")]), &["did you mean `iam`?"]);
    assert_says(&refusal(&[(HINTS, "")]), &["expected a mapping"]);
    assert_says(&refusal(&[("kinds:", &format!("shared: {}\nkinds:", "[".repeat(50_000)))]), &["64 levels"]);
    assert_says(&refusal(&[("kinds:", &format!("#{}\nkinds:", "x".repeat(LARGEST_HINTS)))]), &["larger than"]);
}

#[test]
fn empty_documents_are_ignored_and_a_second_one_is_refused() {
    let folder = Folder::generated();
    folder.write("generator.yaml", &format!("---\n# before\n---\n{HINTS}---\n# after\n---\n"));
    folder.run(&["check"]).unwrap();
    assert_says(&refusal(&[(HINTS, &format!("{HINTS}---\n{HINTS}"))]), &["a second document", "generator.yaml:20:1"]);
}

#[test]
fn what_passes_a_limit_is_refused_briefly_with_that_limit() {
    let aliased = |value: String, times| format!("{{a: &a {value}, b: [{}]}}", "*a,".repeat(times));
    for (shared, limit) in [
        (aliased(format!("[{}]", "1,".repeat(900)), 900), "limit of 100000 keys and values"),
        (aliased(format!("{{? {} : 1}}", "k".repeat(100_000)), 900), "limit of 4 MiB"),
        (format!("\n{}x", "- ".repeat(200_000)), "limit of 64 levels"),
        (format!("{{a: [{}]}}", "1,".repeat(1001)), "1001 entries, and the limit is 1000"),
        (format!("{{? {} : 1}}", "k".repeat(500_000)), "limit of 1024 bytes"),
    ] {
        let message = refusal(&[("kinds:", &format!("shared: {shared}\nkinds:"))]);
        assert!(message.len() < 2000, "{limit}: {} bytes", message.len());
        assert_says(&message, &[limit]);
    }
    let folder = Folder::with(HINTS);
    folder.write("fields.lock", &"\n".repeat((4 << 20) + 1));
    assert_says(&folder.run(&["generate"]).unwrap_err(), &["fields.lock: it is larger than the limit of 4 MiB"]);
    ["mine/chart/a", "mine/chart/b"].iter().for_each(|name| folder.write(name, &"\n".repeat(5 << 20)));
    assert_says(&folder.run(&["generate", "--templates", "mine"]).unwrap_err(), &["templates pass the limit", "8 MiB"]);
}

#[test]
fn many_mistakes_and_huge_names_give_a_short_report() {
    let strays: String = (0..900).map(|n| format!("stray{n}: 1\n")).collect();
    let many = refusal(&[("kinds:", &(strays + "kinds:"))]);
    assert_says(&many, &["unknown hint `stray0`", "there are more mistakes"]);
    let huge = refusal(&[("UpdateRole", &"U".repeat(900_000))]);
    assert_says(&huge, &["unknown operation `UUU", "generator.yaml:16:38"]);
    assert!(many.len() < 20_000 && huge.len() < 5000, "{} and {} bytes", many.len(), huge.len());
}

#[test]
fn crlf_a_byte_order_mark_comments_and_anchors_read_the_same() {
    let folder = Folder::generated();
    folder.edit("generator.yaml", "kinds:", "shared: {fixed: &fixed {fixed: true}} # né\nkinds:");
    folder.edit("generator.yaml", "Document: {fixed: true}", "Document: {<<: *fixed}");
    folder.write("generator.yaml", &format!("\u{feff}{}", folder.read("generator.yaml").replace('\n', "\r\n")));
    folder.run(&["check"]).unwrap();
}

#[test]
fn check_names_a_stale_file_and_leaves_it() {
    let folder = Folder::generated();
    folder.edit(CRD, "Namespaced", "Cluster");
    assert_says(&folder.run(&["check"]).unwrap_err(), &[CRD]);
    assert!(folder.read(CRD).contains("scope: Cluster"));
}

#[test]
fn a_removed_kind_takes_its_crd_along_and_the_users_files_stay() {
    let folder = Folder::generated();
    ["crds/iam/mine.yaml", "src/hooks/mod.rs"].iter().for_each(|name| folder.write(name, "mine"));
    folder.edit("generator.yaml", "  Role:", "  Actor:");
    folder.run(&["generate"]).unwrap();
    assert!(!folder.0.path().join(CRD).exists());
    assert_eq!([folder.read("crds/iam/mine.yaml"), folder.read("src/hooks/mod.rs")], ["mine", "mine"]);
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let folder = Folder::with(HINTS);
    folder.write("Cargo.toml", "[package]");
    assert_says(&folder.run(&["generate"]).unwrap_err(), &["Cargo.toml was not written by tack-generate"]);
    assert_eq!(folder.read("Cargo.toml"), "[package]");
}

#[test]
fn what_a_newer_model_adds_is_reported_and_left_out_until_it_is_accepted() {
    let folder = Folder::generated();
    // As if the model had lacked these when the lock was written.
    folder.edit("fields.lock", "Role status.roleLastUsed.region string\n", "");
    folder.edit("fields.lock", "Role spec.path left-out\n", "");
    assert_says(&folder.run(&["generate"]).unwrap(), &["new field status.roleLastUsed.region", "new field spec.path"]);
    let regions = || folder.read(CRD).matches(" region:").count();
    let without = regions();
    assert!(!folder.run(&["check"]).unwrap().contains("new field"));

    folder.edit("generator.yaml", "    status:", "    accept: [status.roleLastUsed.region]\n    status:");
    folder.run(&["generate"]).unwrap();
    assert_eq!(regions(), without + 1);
}

#[test]
fn a_field_never_changes_its_type_or_leaves_unnoticed() {
    let folder = Folder::generated();
    folder.edit(
        "fields.lock",
        "spec.description string",
        "spec.description integer\nRole status.roleLastUsed.older string",
    );
    assert_says(
        &folder.run(&["generate"]).unwrap_err(),
        &["would change from integer to string", "`status.roleLastUsed.older` would leave"],
    );
}

#[test]
fn a_field_that_the_hints_drop_leaves_without_complaint() {
    let folder = Folder::generated();
    folder.edit("generator.yaml", "{roleLastUsed}", "{roleID}");
    folder.run(&["generate"]).unwrap();
    assert!(!folder.read(CRD).contains("roleLastUsed"));
}

#[test]
fn the_users_text_stays_text() {
    let text = r#"yes: "{{ x }}" */ \ # '#;"#;
    let folder =
        Folder::with(&HINTS.replace(r#"{default: ""}"#, &format!("{{description: {}}}", serde_json::json!(text))));
    folder.run(&["generate"]).unwrap();
    let crd: serde_json::Value = serde_saphyr::from_str(&folder.read(CRD)).unwrap();
    let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    assert_eq!(spec["properties"]["description"]["description"], text);
    assert_says(&refusal(&[("set: UpdateRole", r#"hook: "a)); evil(""#)]), &["is not the name of a method"]);
}

#[test]
fn a_template_can_be_replaced() {
    let folder = Folder::with(HINTS);
    folder.write("mine/service/reference.md.tera", "The kinds of {{ group }}");
    folder.run(&["generate", "--templates", "mine"]).unwrap();
    assert_eq!(folder.read("docs/kinds/iam.md"), "The kinds of iam.services.k8s.aws\n");
}

#[test]
fn explain_shows_the_read_and_the_call_of_each_field() {
    let text = Folder::with(HINTS).run(&["explain", "iam", "Role"]).unwrap();
    let row = text.lines().find(|line| line.starts_with("description")).unwrap();
    assert_says(row, &["GetRole role.description", "UpdateRole"]);
}

#[test]
fn the_example_in_the_reference_generates() {
    let page = fs::read_to_string(workspace().join("docs/hints.md")).unwrap();
    let folder = Folder::with(page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap());
    folder.run(&["generate"]).unwrap();
    assert!(folder.read("iam-policy.json").contains("iam:AddRoleToInstanceProfile"));
}

#[test]
fn mangled_hints_are_either_resolved_or_reported_at_a_place_in_the_file() {
    let model = model::load(&ModelSource::Pinned("iam".into())).unwrap();
    let words: Vec<_> = HINTS.split_inclusive([' ', '\n', ':', ',', '{', '}', '[', ']']).collect();
    let strays = ["", "é", ".", "a.b", "[]", "{}", "null", "-1", "true", "*x", "id.", "\n", "\"", "name", "spec.name"];
    let edits = prop::collection::vec((0..words.len(), prop::sample::select(strays.to_vec())), 1..4);
    let config = ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 600,
        ..Default::default()
    };
    proptest!(config, |(edits in edits)| {
        let mut words: Vec<_> = words.iter().map(|word| (*word).to_owned()).collect();
        for (at, stray) in edits {
            words[at] = stray.to_owned() + words[at].trim_start_matches(char::is_alphanumeric);
        }
        let found = Diagnostics::default();
        let (document, hints) = Document::parse(&words.concat(), &found);
        let checked = hints.map(|hints| resolve(&model, &hints, &Lock::default(), &found));
        if found.is_empty() {
            prop_assert!(checked.unwrap().service.kinds.iter().all(|kind| !kind.identity.is_empty() && !kind.delete.call.input.is_empty()));
        } else {
            prop_assert!(diagnostics::render(&found.into_vec(), &document, "generator.yaml").contains("--> generator.yaml:"));
        }
    });
}

#[test]
fn hints_and_a_lock_of_the_first_release_open_after_one_command() {
    let (hints, lock) = (include_str!("fixtures/eb02c1e/generator.yaml"), include_str!("fixtures/eb02c1e/fields.lock"));
    let folder = Folder::with(hints);
    folder.write("fields.lock", lock);
    assert_says(&folder.run(&["generate"]).unwrap_err(), &["tack-generate migrate"]);
    assert_says(&folder.run(&["migrate"]).unwrap(), &["Policy::new_version: move the function `policy::new_version`"]);
    let expected =
        hints.replace("format: 1", "format: 2").replace(" policy::", " ").replace(" service_linked_role::", " ");
    folder.run(&["generate"]).unwrap();
    assert_eq!((folder.read("generator.yaml"), folder.read("fields.lock")), (expected, lock.into()));
    assert_says(&folder.run(&["explain", "iam", "Role"]).unwrap(), &["empty once removed"]);
}

#[test]
fn hints_of_format_1_that_need_no_hook_open_as_they_are() {
    let folder =
        Folder::with(&HINTS.replace("format: 2", "format: 1").replace("DeleteRole}", "DeleteRole, untangle: []}"));
    folder.run(&["generate"]).unwrap();
    assert_eq!(folder.read(CRD), Folder::generated().read(CRD));
}

#[test]
fn a_key_that_has_become_a_hook_is_replaced_by_that_hook_and_comments_stay() {
    let old = HINTS
        .replace("format: 2", "format: 1 # the first")
        .replace("set: UpdateRole}", "needsReady: true, set: UpdateRole, rollout: true}")
        .replace(
            "    spec:\n",
            "    refuse:\n      - {spec: {name: root}, message: no}\n    # The fields.\n    spec:\n",
        );
    let folder = Folder::with(&old);
    let tasks = ["Role::update_0: return `Ok(calls.into_iter().map(Call::rollout)", "Role::adjust: while"];
    assert_says(&folder.run(&["migrate"]).unwrap(), &tasks);
    let written =
        ["format: 2 # the first", "# The fields.", "set: UpdateRole, hook: update_0}", "    hooks: {adjust: adjust}\n"];
    assert_says(&folder.read("generator.yaml"), &written);
    folder.run(&["generate"]).unwrap();
    assert_says(&folder.read("src/generated/kinds/role.rs"), &["fn update_0(", "fn adjust("]);
}

#[test]
fn a_migration_that_cannot_keep_the_layout_keeps_the_old_file() {
    let old =
        HINTS.replace("format: 2", "format: 1").replace("{default: \"\"}", "&both {default: '', permanent: region}");
    let old = old.replace("    status:", "      path: *both\n    status:");
    let folder = Folder::with(&old);
    assert_says(&folder.run(&["migrate"]).unwrap(), &["generator.yaml.format-1"]);
    assert_eq!(folder.read("generator.yaml.format-1"), old);
    assert_says(&folder.read("generator.yaml"), &["keep: keep_description", "keep: keep_path"]);
}

#[test]
fn a_secret_keeps_its_members_however_often_it_is_generated() {
    let folder = Folder::with(&HINTS.replace("{default: \"\"}", "{secret: true}"));
    let generate = || folder.run(&["generate"]).map(|_| folder.read(CRD)).unwrap();
    let first = generate();
    assert_says(&first, &["The key that holds the value."]);
    assert_eq!(generate(), first);
}

/// The description of `HINTS` with some text replaced, and that of its kind.
fn described(replacements: &[(&str, &str)]) -> (Value, Value) {
    let folder = Folder::with(HINTS);
    replacements.iter().for_each(|(from, to)| folder.edit("generator.yaml", from, to));
    folder.run(&["generate"]).unwrap();
    let service: Value = folder.read("src/generated/description.json").parse().unwrap();
    let kind = service["kinds"][0].clone();
    (service, kind)
}

#[test]
fn a_key_whose_field_has_a_default_is_optional() {
    for default in ["/", ""] {
        let field = format!("      path: {{default: '{default}'}}\n    status:");
        let (_, kind) = described(&[("[{name: name}]", "[{name: path}, {name: name}]"), ("    status:", &field)]);
        assert_eq!((&kind["identity"][0]["default"], &kind["identity"][1]["default"]), (&json!(default), &Value::Null));
    }
}

const SERVICE_LINKED: [(&str, &str); 5] = [
    ("operation: CreateRole", "operation: CreateServiceLinkedRole"),
    ("[{name: name}]", "[{name: roleName}]"),
    ("      name: {create: roleName}\n", "      awsServiceName: {fixed: true, writeOnly: true}\n"),
    ("      assumeRolePolicyDocument: {fixed: true}\n", ""),
    ("{roleLastUsed}", "{roleName}\n    tags: {add: TagRole, remove: UntagRole}"),
];

#[test]
fn a_named_token_makes_a_kind_findable_and_tags_may_follow_the_create() {
    let with = |from, to| [&SERVICE_LINKED[..], &[(from, to)]].concat();
    assert_says(&refusal(&SERVICE_LINKED), &["could not be found again"]);
    let (service, kind) = described(&with("LinkedRole}", "LinkedRole, token: customSuffix}"));
    assert_eq!(service["operations"]["CreateServiceLinkedRole"]["token"], "customSuffix");
    assert_eq!((&kind["tags"]["add"]["operation"], &kind["tags"]["create"]), (&json!("TagRole"), &Value::Null));

    assert_says(&refusal(&with("LinkedRole}", "LinkedRole, token: customSufix}")), &["did you mean `customSuffix`"]);
    // A resource whose reply was lost has no tag yet.
    let by_tag = with("    update:", "    list: {operation: ListRoles}\n    findByOwnerTag: scan\n    update:");
    assert_says(&refusal(&by_tag), &["`tags` that the create call sets"]);
}

#[test]
fn a_token_must_be_text() {
    let message = refusal(&[("{operation: CreateRole}", "{operation: CreateRole, token: maxSessionDuration}")]);
    assert_says(&message, &["`maxSessionDuration` cannot take a client token"]);
}

#[test]
fn a_secret_may_lie_inside_a_list_which_is_then_never_read() {
    let fields = "      labels: {create: tags, fixed: true}\n      labels.value: {secret: true}\n    status:";
    let (_, kind) = described(&[("    status:", fields)]);
    let members = &kind["spec"]["members"]["labels"]["item"]["members"];
    assert_eq!((&members["value"]["secret"], &members["key"]["secret"]), (&json!(true), &Value::Null));
    let field = kind["fields"].as_array().unwrap().iter().find(|field| field["path"] == "labels").unwrap();
    assert_eq!((&field["create"]["member"], &field["read"]), (&json!("tags"), &Value::Null));
}

const REPOSITORY: &str = "format: 2
service: ecr
sdk: 1.138.0
errors: {notFound: [RepositoryNotFoundException]}
kinds:
  Repository:
    identity: [{name: name}]
    create: {operation: CreateRepository}
    read: {operation: DescribeRepositories}
    spec: {name: {create: repositoryName}, discardImages: {type: boolean, option: true}}
    delete: {operation: DeleteRepository, input: {force: spec.discardImages}}
";

#[test]
fn a_delete_takes_input_from_the_spec() {
    let (_, kind) = described(&[(HINTS, REPOSITORY)]);
    let input = kind["delete"]["call"]["input"].as_array().unwrap();
    assert!(input.contains(&json!([{"member": "force"}, {"spec": "discardImages"}])), "{input:?}");
    let misspelt = refusal(&[(HINTS, REPOSITORY), ("spec.discardImages", "spec.discardImage")]);
    assert_says(&misspelt, &["did you mean `discardImages`"]);
}

#[test]
fn another_create_call_must_take_the_owner_tag() {
    let create = "{operation: CreateRole, hook: choose, alternatives: [CreateServiceLinkedRole]}";
    let tagged = "    tags: {add: TagRole, remove: UntagRole}\n    update:";
    let message = refusal(&[("{operation: CreateRole}", create), ("    update:", tagged)]);
    assert_says(&message, &["CreateServiceLinkedRole's input", "`tags`"]);
}

#[test]
fn a_disagreement_with_cloudformation_fails_the_check_unless_it_has_a_reason() {
    let cases = [
        ("in: [spec.assumeRolePolicyDocument]", "in: []", "AWS::IAM::Role can change it, and the hints refuse to"),
        (
            "in: [spec.assumeRolePolicyDocument",
            "in: [spec.name, spec.assumeRolePolicyDocument",
            "`spec.name` needs no reason",
        ),
        ("{differences:", "{type: 'AWS::IAM::Roles', differences:", "did you mean `AWS::IAM::Role`"),
        (
            "kinds:",
            "permissions: [iam:PassRoles]\nkinds:",
            "`iam:PassRoles`, which the pinned list of IAM's actions lacks",
        ),
    ];
    for (from, to, message) in cases {
        let folder = Folder::generated();
        folder.edit("generator.yaml", from, to);
        assert_says(&folder.run(&["check"]).unwrap_err(), &[message]);
    }
}
