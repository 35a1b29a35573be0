//! `check --like` and `init --like`, with Tack's own CRDs as those that a user runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The output, as `Err` if the command fails. A panic is no such failure.
fn run(folder: &Path, arguments: &str, crds: &Path) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tack-generate"));
    let output = command.args(arguments.split(' ')).arg("--like").arg(crds).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{text}");
    if output.status.success() { Ok(text) } else { Err(text) }
}

fn yaml(path: &Path) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn text_of(service: &str, plural: &str) -> String {
    fs::read_to_string(workspace().join(format!("crds/{service}/{service}.services.k8s.aws_{plural}.yaml"))).unwrap()
}

fn crd(service: &str, plural: &str) -> Value {
    serde_saphyr::from_str(&text_of(service, plural)).unwrap()
}

fn part<'c>(crd: &'c mut Value, name: &str) -> &'c mut Value {
    &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][name]
}

fn rename(crd: &mut Value, old: &str, new: &str) {
    let fields = part(crd, "spec")["properties"].as_object_mut().unwrap();
    let field = fields.remove(old).unwrap();
    fields.insert(new.into(), field);
}

fn saved<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn check(crds: &TempDir) -> Result<String, String> {
    run(&workspace(), "check sqs", crds.path())
}

/// The new service's folder, and the output.
fn init(service: &str, more: &str, crds: &Path) -> (TempDir, Result<String, String>) {
    let (folder, sdk) =
        (tempfile::tempdir().unwrap(), yaml(&workspace().join(format!("services/{service}/generator.yaml"))));
    let arguments = format!("init {service} --sdk {} --runtime file:///tack{more}", sdk["sdk"].as_str().unwrap());
    let output = run(folder.path(), &arguments, crds);
    (folder, output)
}

fn assert_has(text: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(text.contains(line), "`{line}` is not in:\n{text}"));
}

#[test]
fn a_service_is_like_its_own_crds() {
    let report = run(&workspace(), "check", &workspace().join("crds/sns")).unwrap();
    let fields = report.split_once("in full, and ").unwrap().1.split(' ').next().unwrap();
    assert_has(&report, &[&format!("{fields} of your {fields} fields"), "nothing that works"]);
    assert_eq!(report.lines().count(), 2, "{report}");
}

#[test]
fn each_sort_of_difference_is_listed() {
    let mut queue = crd("sqs", "queues");
    queue["spec"]["names"]["plural"] = "queuez".into();
    queue["spec"]["names"]["shortNames"] = json!(["q"]);
    let declared = &mut queue["metadata"]["annotations"]["services.k8s.aws/references"];
    *declared = declared.as_str().unwrap().replace("Policy", "Role").into();
    rename(&mut queue, "kmsMasterKeyRef", "keyRef");
    let spec = part(&mut queue, "spec");
    spec["required"] = json!(["policy"]);
    spec["properties"]["delaySeconds"] = json!({"type": "integer"});
    spec["properties"]["queueName"] = json!({"type": "string", "maxLength": 80});
    spec["properties"]["visibilityTimeout"]["default"] = "60".into();
    let mut other = crd("sqs", "queues");
    other["spec"]["names"]["kind"] = "Stack".into();
    let report = check(&saved(&[("all.json", json!([queue, other]).to_string())])).unwrap_err();
    assert_has(
        &report,
        &[
            "breaks    the plural is queues, and yours is queuez",
            "breaks    the short name q is missing",
            "breaks    spec.policyRef refers to Policy.iam.services.k8s.aws, and yours to Role.iam",
            "breaks    the reference spec.keyRef is missing",
            "breaks    spec.delaySeconds has the type string, and yours has integer",
            "breaks    spec.queueName is required, and yours is optional",
            "breaks    spec.queueName is stricter, with the rule self == oldSelf",
            "breaks    spec.visibilityTimeout lacks your default \"60\"",
            "harmless  spec.kmsMasterKeyRef is new",
            "harmless  spec.policy is optional, and yours is required",
            "harmless  spec.queueName is looser, without your maxLength 80",
            "Stack\n  breaks    the kind is missing",
            "has 1 of your 2 kinds, 0 of them in full",
        ],
    );

    let foreign = text_of("sqs", "queues").replace("sqs.services.k8s.aws", "aws.example.com");
    assert_has(&check(&saved(&[("q.yaml", foreign)])).unwrap_err(), &["and yours is aws.example.com"]);
}

#[test]
fn crds_are_read_however_they_were_saved() {
    let (text, queue) = (text_of("sqs", "queues"), crd("sqs", "queues"));
    let mut live = queue.clone();
    live["status"] = json!({"storedVersions": ["v1alpha1"], "conditions": null});
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [crd("sns", "topics"), live]});
    let raw = json!({"kind": "CustomResourceDefinitionList", "items": [{"spec": queue["spec"]}]});
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let template = "{{- if .Values.crds }}\nkind: CustomResourceDefinition\nname: {{ .Name }}: x\n{{- end }}\n";
    for files in [
        vec![("all.yml", format!("---\n# Source: x\n---\nkind: Namespace\n---\n{text}\n---\n").into_bytes())],
        vec![("list.yaml", serde_saphyr::to_string(&list).unwrap().into())],
        vec![("list.JSON", format!("\u{feff}{list:#}").into())],
        vec![("raw.json", raw.to_string().into())],
        vec![("windows.yaml", format!("\u{feff}{}", text.replace('\n', "\r\n")).into())],
        vec![("powershell.yaml", utf16)],
        vec![
            ("helm/crds/queue.yaml", text.clone().into()),
            ("config/bases/queue.yaml", text.clone().into()),
            ("config/patch.yaml", "kind: CustomResourceDefinition\nmetadata: {name: x}\n".into()),
            ("helm/templates/crd.yaml", template.into()),
            ("helm/templates/role.yaml", "{{ include \"x\" . }}: [".into()),
            ("helm/._queue.yaml", vec![0, 5, 22, 255]),
            ("latin1.yaml", vec![b'#', 0xe9]),
            ("README.md", "kind: CustomResourceDefinition: [".into()),
        ],
    ] {
        let report = check(&saved(&files)).unwrap_or_else(|error| panic!("{}: {error}", files[0].0));
        assert_has(&report, &["has 1 of your 1 kinds, 1 of them in full"]);
    }
    let folder = saved(&[("crds", &text)]);
    run(&workspace(), "check sqs", &folder.path().join("crds")).unwrap();
}

#[test]
fn bad_input_gets_an_error_that_names_it() {
    let (start, text) = ("kind: CustomResourceDefinition\n", text_of("sqs", "queues"));
    let aliases: String = (1..9).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    for (content, message) in [
        (String::new(), "holds no CustomResourceDefinition"),
        (format!("{start}spec: [\n"), "a.yaml: this is not valid YAML"),
        (crd("sqs", "queues").to_string()[..300].into(), "a.yaml: this is not valid JSON"),
        (format!("{start}spec: {{group: a, names: 5}}"), "has no spec.names.kind"),
        (format!("{start}spec: {{group: a, names: {{kind: B}}, versions: x}}"), "B has no served version"),
        (text.replace("type: array", "type: [7]"), "has the unknown type [7]"),
        (format!("{text}\n---\n{}", text.replace("delaySeconds", "delay")), "Queue differs from its CRD in"),
        (text_of("sns", "topics"), "has no CRD of sqs.services.k8s.aws, only of sns.services.k8s.aws"),
        (format!("{start}a: {}", "[".repeat(100_000)), "a.yaml: this"),
        (format!("{start}a:\n{}x", "- ".repeat(1000)), "a.yaml: this"),
        (format!("{start}a0: &a0 x\n{aliases}"), "a.yaml: this"),
    ] {
        assert_has(&check(&saved(&[("a.yaml", content)])).unwrap_err(), &[message]);
    }
    let folder = saved(&[("huge.yaml", "")]);
    fs::File::create(folder.path().join("huge.yaml")).unwrap().set_len(65 << 20).unwrap();
    assert_has(&check(&folder).unwrap_err(), &["huge.yaml: it is larger than the limit of 64 MiB"]);
    assert_has(&run(&workspace(), "check", Path::new("nowhere")).unwrap_err(), &["nowhere: No such file"]);
}

#[test]
fn init_gives_the_kinds_the_names_fields_references_and_secrets_of_the_crds() {
    let (folder, output) = init("rds", " --kinds DBInstance,DBSubnetGroup", &workspace().join("crds"));
    assert_has(&output.unwrap(), &["has 2 of your 2 kinds"]);
    let kinds = &yaml(&folder.path().join("generator.yaml"))["kinds"];
    for (pointer, expected) in [
        ("/DBSubnetGroup/identity/0/name", json!("name")),
        ("/DBSubnetGroup/spec/name/create", json!("dbSubnetGroupName")),
        ("/DBSubnetGroup/spec/description/read", json!("dbSubnetGroupDescription")),
        ("/DBSubnetGroup/spec/subnetIDs/ref", json!({"to": "ec2/Subnet", "value": "status.subnetID"})),
        ("/DBInstance/spec/dbSubnetGroupName/ref", json!({"to": "DBSubnetGroup", "value": "spec.name"})),
        ("/DBInstance/spec/masterUserPassword/secret", json!(true)),
    ] {
        assert_eq!(kinds.pointer(pointer), Some(&expected), "{pointer}");
    }
    assert!(yaml(&folder.path().join("examples/dbsubnetgroup.yaml"))["spec"]["name"].is_string());
    assert_eq!(yaml(&folder.path().join("lifecycle/dbsubnetgroup.yaml"))["adopt"], json!({"name": "$spec.name"}));
    let mut check = Command::new(env!("CARGO_BIN_EXE_tack-generate"));
    assert!(check.arg("check").current_dir(folder.path()).output().unwrap().status.success());
}

#[test]
fn init_follows_what_it_can_place_and_leaves_out_the_rest_with_a_reason() {
    let mut repository = crd("ecr", "repositories");
    repository["spec"]["group"] = "images.services.k8s.aws".into();
    repository["spec"]["names"] = json!({"kind": "Repo", "plural": "repoes", "shortNames": ["rp"]});
    rename(&mut repository, "imageScanningConfiguration", "image_scanning_configuration");
    let fields = &mut part(&mut repository, "spec")["properties"];
    fields["encryptionConfiguration"]["properties"] = json!({"encryptiontype_": {"type": "string"}});
    fields["colour"] = json!({"type": "string"});
    fields["registryRef"] =
        json!({"type": "object", "properties": {"from": {"properties": {"name": {"type": "string"}}}}});
    let crds = saved(&[("repo.json", repository.to_string())]);

    let (folder, output) = init("ecr", "", crds.path());
    assert_has(&output.unwrap_err(), &["Repo is left out", "pass `--kinds Repo="]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let (folder, output) = init("ecr", " --kinds Repo=Repository", crds.path());
    let reasons = ["spec.colour is left out, because CreateRepository has no member", "spec.registryRef is left out"];
    assert_has(&output.unwrap(), &reasons);
    let hints = yaml(&folder.path().join("generator.yaml"));
    assert_eq!((&hints["service"], &hints["model"]), (&json!("images"), &json!("ecr")));
    assert_eq!(hints["rename"], json!({"EncryptionConfiguration.encryptionType": "encryptiontype_"}));
    let spec = &hints["kinds"]["Repo"]["spec"];
    assert_eq!(spec["encryptionConfiguration"]["omit"], json!(["kmsKey"]));
    assert_eq!(spec["image_scanning_configuration"]["create"], "imageScanningConfiguration");
    let example = yaml(&folder.path().join("examples/repo.yaml"));
    assert_eq!(
        (&example["apiVersion"], &example["kind"]),
        (&json!("images.services.k8s.aws/v1alpha1"), &json!("Repo"))
    );
    let report = run(folder.path(), "check", crds.path()).unwrap_err();
    assert_has(&report, &["breaks    spec.colour is missing"]);
    assert!(
        report
            .lines()
            .filter(|line| line.contains("breaks"))
            .all(|line| line.contains("spec.") && line.ends_with("is missing")),
        "{report}"
    );
}

#[test]
fn text_from_a_crd_stays_text_and_descriptions_are_not_copied() {
    let odd = "x\"}\nsdk: 0 # {{ a }} \u{1b}[31m\u{2028}: ['";
    let mut queue = crd("sqs", "queues");
    queue["spec"]["names"]["plural"] = odd.into();
    queue["spec"]["names"]["shortNames"] = json!([odd, "no"]);
    queue["spec"]["versions"][0]["additionalPrinterColumns"] = json!([{"name": odd, "jsonPath": ".spec.policy"}]);
    let fields = &mut part(&mut queue, "spec")["properties"];
    fields[odd] = json!({"type": "string"});
    fields["policy"]["description"] = "Words of the user's own.".into();
    let (folder, output) = init("sqs", "", saved(&[("queue.json", queue.to_string())]).path());
    assert!(!output.unwrap().contains(['\u{1b}', '\u{2028}']));

    let hints = yaml(&folder.path().join("generator.yaml"));
    let kind = &hints["kinds"]["Queue"];
    assert!(hints["sdk"].is_string() && kind["plural"].is_null());
    assert_eq!(kind["shortNames"], json!(["no"]));
    assert_eq!(kind["columns"][0]["name"], r#"x"}\nsdk: 0 # {{ a }} \u{1b}[31m\u{2028}: ['"#);
    let written = folder.path().join("crds/sqs/sqs.services.k8s.aws_queues.yaml");
    assert_eq!(
        yaml(&written)["spec"]["versions"][0]["additionalPrinterColumns"][0]["name"],
        kind["columns"][0]["name"]
    );
    assert!(!format!("{hints}{}", yaml(&written)).contains("Words of"));
}
