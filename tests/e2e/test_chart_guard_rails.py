"""The charts' guard rails, on a real API server, as a user with rights in one namespace."""

import re

import pytest
import yaml

from e2e.charts import Helm, HelmError, chart, emulator_values, launch, pod
from e2e.samples import READ_OBJECTS, annotated, config_map, controls, policy, role, with_metadata
from harness import ACCOUNT, ROOT, ApiError, Client, crds, eventually, load_yaml, manifest, ref, services

IAM = f"arn:aws:iam::{ACCOUNT}"
BOUNDARY = f"{IAM}:policy/platform/boundary"
ADMINISTRATOR = "arn:aws:iam::aws:policy/AdministratorAccess"
READ_ONLY = "arn:aws:iam::aws:policy/ReadOnlyAccess"
VIEW, CLUSTER_ADMIN = (f"arn:aws:eks::aws:cluster-access-policy/AmazonEKS{it}Policy" for it in ("View", "ClusterAdmin"))
RAILS = {
    "enabled": True,
    "permissionsBoundary": BOUNDARY,
    "allowedPolicies": [
        READ_ONLY,
        f"{IAM}:policy/shared/*",
        f"{IAM}:policy/tenant-%K8S_NAMESPACE%-granted",
        f"{IAM}:policy/tenant-%K8S_NAMESPACE%-vetted/*",
    ],
    "allowedRoles": [f"{IAM}:role/shared-*"],
    "allowedClusters": ["main"],
    "allowedAccessPolicies": [VIEW],
    "allowedKubernetesGroups": ["%K8S_NAMESPACE%-developers"],
    "sharedNamespaces": ["platform"],
}


class Tenant(Client):
    """A ServiceAccount in a namespace of its own, with no rights until a chart is installed."""

    def __init__(self, kube, helm):
        self.kube, self.helm = kube, helm
        # An earlier test's policies may linger for a moment, so each test has a label of its own.
        self.labels = {"example.com/tenant": kube.namespace}
        namespace = kube.create_namespace(f"{kube.namespace}-a", labels=self.labels)
        config = yaml.safe_load(kube.service_account_kubeconfig("tenant", namespace).read_text())
        certificate = config["clusters"][0]["cluster"]["certificate-authority"]
        super().__init__(kube.url, certificate, config["users"][0]["user"]["token"])
        self.namespace, self.prefix = namespace, f"tenant-{namespace}-"

    def bind(self, cluster_role):
        binding = {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "RoleBinding",
            "metadata": {"name": cluster_role, "namespace": self.namespace},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": cluster_role},
            "subjects": [{"kind": "ServiceAccount", "name": "tenant", "namespace": self.namespace}],
        }
        self.kube.apply(binding)

    def install(self, service, values=None, **rails):
        values = (values or {}) | {"guardRails": RAILS | {"namespaceSelector": {"matchLabels": self.labels}} | rails}
        deployment = self.helm.deploy(service, chart(service), values, "--skip-crds")
        self.bind(f"{deployment['metadata']['name']}-tenant-writer")
        stray = export("probe", service, namespace="other")
        eventually(lambda: "spec.to.namespace" in self.refusal(stray), "the policies to take effect")
        return deployment

    def refusal(self, obj, changes=None, subresource=""):
        """Why the object cannot be created or so changed, which is empty if it can. Nothing is stored."""
        try:
            if changes is None:
                self.request("POST", f"{self.collection_path(obj)}?dryRun=All", obj)
            else:
                path = f"{self.path(obj)}{subresource}?dryRun=All"
                self.request("PATCH", path, changes, Content_Type="application/merge-patch+json")
        except ApiError as error:
            return str(error)
        return ""

    def judges(self, cases):
        """Each case is an object, and a part of the policy's refusal or None."""

        def is_right(found, expected):
            return "denied request" in found and expected in found if expected else not found

        judged = [(obj, self.refusal(obj), expected) for obj, expected in cases]
        assert [
            (obj["spec"], found or "admitted") for obj, found, expected in judged if not is_right(found, expected)
        ] == []

    def role(self, **spec):
        return role(**{"name": f"{self.prefix}app", "permissionsBoundary": BOUNDARY} | spec)


@pytest.fixture
def tenant(kube, tmp_path):
    helm = Helm(tmp_path, kube)
    yield Tenant(kube, helm)
    for release in helm.releases:
        helm.run("uninstall", "--ignore-not-found", release)


def export(name, service="iam", **target):
    source = {"resource": {"group": f"{service}.services.k8s.aws", "kind": "Role", "name": "app"}, "path": ".spec.name"}
    return manifest("FieldExport", name, {"from": source, "to": {"kind": "configmap", "name": name} | target})


def foreign(namespace="platform"):
    return {"from": {"name": "admin", "namespace": namespace}}


def variable(name, **resource):
    source = {"group": "eks.services.k8s.aws", "kind": "Cluster", "name": "main"} | resource
    return [{"name": name, "from": {"resource": source, "path": ".spec.name"}}]


def test_no_principal_gets_more_than_the_boundary_and_the_allowed_policies(tenant):
    tenant.install("iam")
    name, own = f"{tenant.prefix}app", f"{IAM}:policy/{tenant.prefix}app"
    inline = {"inlinePolicies": {"read": READ_OBJECTS}}

    def iam(kind, **spec):
        return manifest(f"iam/{kind}", "app", {"name": name} | spec)

    tenant.judges(
        [
            (
                tenant.role(policies=[READ_ONLY, own, f"{IAM}:policy/shared/logs"], policyRefs=[ref("app")], **inline),
                None,
            ),
            (tenant.role(path=f"/{tenant.prefix}jobs/"), None),
            (role(name=name), "spec.permissionsBoundary must"),
            (tenant.role(permissionsBoundary=""), "spec.permissionsBoundary must"),
            (tenant.role(permissionsBoundary=f"{BOUNDARY}-mine"), "spec.permissionsBoundary must"),
            (tenant.role(permissionsBoundaryRef=ref("app")), "spec.permissionsBoundaryRef must not be set"),
            (tenant.role(name="admin"), f"spec.name must start with {tenant.prefix}"),
            (tenant.role(name=name.upper()), "spec.name must"),
            (tenant.role(path="/platform/"), "spec.path must"),
            (tenant.role(policies=[READ_ONLY, ADMINISTRATOR]), "spec.policies[] must"),
            (tenant.role(policies=[f"{own}/admin"]), "spec.policies[] must"),
            (tenant.role(policies=[f"{IAM}:policy/shared/deeper/admin"]), "spec.policies[] must"),
            (tenant.role(policyRefs=[ref("app"), foreign()]), "spec.policyRefs[].from.namespace must"),
            (iam("User", permissionsBoundary=BOUNDARY, **inline), None),
            (iam("User"), "spec.permissionsBoundary must"),
            (iam("Group", policies=[READ_ONLY], inlinePolicies={}), None),
            (iam("Group", policies=[own]), "spec.policies[] must"),
            (iam("Group", policyRefs=[ref("app")]), "spec.policyRefs must not be set"),
            (iam("Group", **inline), "spec.inlinePolicies must not be set"),
            (iam("InstanceProfile", role=name), None),
            (iam("InstanceProfile", roleRef=ref("app")), None),
            (iam("InstanceProfile", role="admin"), "spec.role must"),
            (iam("InstanceProfile", roleRef=foreign()), "spec.roleRef.from.namespace must"),
            (policy(name=name), None),
            (policy(name="boundary", path="/platform/"), "spec.name must"),
            (policy(name=f"{tenant.prefix}granted"), "the platform's to write"),
            (policy(name=f"{tenant.prefix}GRANTED", path=f"/{tenant.prefix}x/"), "the platform's to write"),
            (policy(name=name, path=f"/{tenant.prefix}Vetted/"), "the platform's to write"),
            (manifest("ServiceLinkedRole", "app", {"awsServiceName": "eks.amazonaws.com"}), "not for tenants"),
            (manifest("OpenIDConnectProvider", "app", {"url": "https://example.com"}), "not for tenants"),
        ]
    )
    words = ["adoption_policy", "adoption_fields", "adopted", "take_ownership", "read_only", "ignore_field_drift"]
    words += ["region", "owner_account_id", "team_id", "endpoint_url", "state"]
    tenant.judges([(annotated(tenant.role(), **{word: "true"}), word.replace("_", "-")) for word in words])
    tenant.judges([(annotated(tenant.role(), deletion_policy="retain", paused="true"), None)])
    assert tenant.kube.request("POST", f"{tenant.kube.collection_path(role())}?dryRun=All", role("platforms"))


def test_variables_get_round_nothing(tenant):
    tenant.install("iam")
    declared = {"variables": variable("it", namespace="platform")}
    own = f"arn:$(aws.partition):iam::$(aws.accountID):policy/{tenant.prefix}"
    tenant.judges(
        [
            (tenant.role(name=f"{tenant.prefix}$(it)", description="$(it)", **declared), None),
            (tenant.role(policies=[f"{own}$(aws.region)"]), None),
            (tenant.role(name="$(it)", **declared), "spec.name must"),
            (tenant.role(path=f"/{tenant.prefix}$(it)/", **declared), "spec.path must"),
            (tenant.role(permissionsBoundary="$(it)", **declared), "spec.permissionsBoundary must"),
            (tenant.role(policies=[f"{own}$(it)"], **declared), "spec.policies[] must"),
            (tenant.role(policies=[f"{IAM}:policy/shared/$(it)"], **declared), "spec.policies[] must"),
            (tenant.role(policyRefs=[foreign("$(it)")], **declared), "spec.policyRefs[].from.namespace must"),
            (policy(name=f"{tenant.prefix}$(it)", **declared), "must hold no variable"),
            (tenant.role(variables=variable("it", namespace="other")), "resource.namespace must"),
        ]
    )
    assert "aws." in tenant.refusal(tenant.role(variables=variable("aws.accountID")))


def test_a_tenant_gets_only_its_own_corner_of_an_allowed_cluster(tenant):
    tenant.install("eks", allowedKinds=["eks/Addon", "eks/Nodegroup"])
    own, admin = f"{IAM}:role/{tenant.prefix}app", f"{IAM}:role/admin"

    def part(kind, base, changes):
        spec = {"clusterName": "main"} | base | changes
        return manifest(kind, "app", {key: value for key, value in spec.items() if value is not None})

    def entry(**spec):
        return part("AccessEntry", {"principalARN": own}, spec)

    def granting(arn, **scope):
        return entry(accessPolicies=[{"policyARN": arn} | ({"accessScope": scope} if scope else {})])

    def identity(**spec):
        return part("PodIdentityAssociation", {"namespace": tenant.namespace, "serviceAccount": "app"}, spec)

    def addon(**spec):
        return part("Addon", {"name": "coredns"}, spec)

    def nodes(**spec):
        return part("Nodegroup", {"name": f"{tenant.prefix}nodes"}, spec)

    tenant.judges(
        [
            (granting(VIEW, type="namespace", namespaces=[tenant.namespace]), None),
            (entry(kubernetesGroups=[f"{tenant.namespace}-developers"], type="STANDARD"), None),
            (granting(CLUSTER_ADMIN, type="namespace", namespaces=[tenant.namespace]), "policyARN must"),
            (granting(VIEW, type="cluster"), "type must be namespace"),
            (granting(VIEW), "type must be namespace"),
            (granting(VIEW, type="namespace", namespaces=[tenant.namespace, "*"]), "namespaces[] must"),
            (entry(kubernetesGroups=["platform-admins"]), "spec.kubernetesGroups[] must"),
            (entry(username="admin"), "spec.username must not be set"),
            (entry(type="EC2_LINUX"), "spec.type must be STANDARD"),
            (entry(principalARN=admin), "spec.principalARN must"),
            (entry(clusterName="other"), "spec.clusterName must be as in guardRails.allowedClusters (main)"),
            (entry(clusterName=None, clusterRef=foreign()), "spec.clusterRef.from.namespace must"),
            (identity(roleARN=own, targetRoleARN=f"{IAM}:role/shared-reader"), None),
            (identity(roleRef=ref("app")), None),
            (identity(roleARN=admin), "spec.roleARN must"),
            (identity(roleARN=f"{own}/admin"), "spec.roleARN must"),
            (identity(roleARN=f"{IAM}:role/shared-/admin"), "spec.roleARN must"),
            (identity(roleARN=own, targetRoleARN=admin), "spec.targetRoleARN must"),
            (identity(roleRef=foreign()), "spec.roleRef.from.namespace must"),
            (identity(roleARN=own, namespace="kube-system"), "spec.namespace must"),
            (addon(serviceAccountRoleARN=own), None),
            (addon(serviceAccountRoleARN=admin), "spec.serviceAccountRoleARN must"),
            (addon(podIdentityAssociations=[{"serviceAccount": "a", "roleARN": admin}]), "[].roleARN must"),
            (addon(podIdentityAssociations=[{"serviceAccount": "a", "roleRef": foreign()}]), "[].roleRef.from"),
            (nodes(nodeRole=own, subnetRefs=[foreign()]), None),
            (nodes(nodeRole=own, subnetRefs=[foreign("other")]), "spec.subnetRefs[].from.namespace must"),
            (nodes(nodeRole=admin), "spec.nodeRole must"),
            (manifest("eks/Cluster", "app", {"name": "main", "resourcesVPCConfig": {}}), "eks/Cluster"),
            (part("IdentityProviderConfig", {"oidc": {}}, {}), "not for tenants"),
        ]
    )


def test_the_controller_serves_a_tenant_who_cannot_undo_what_was_admitted(tenant, kube, aws, start):
    aws.client("iam").create_policy(PolicyName="boundary", Path="/platform/", PolicyDocument=READ_OBJECTS)
    earlier = with_metadata(
        annotated(role("earlier"), ignore_field_drift="spec.permissionsBoundary"), namespace=tenant.namespace
    )
    kube.apply(earlier)
    deployment = tenant.install("iam", emulator_values(aws.url))
    args, env = launch(deployment)
    from_chart = ("aws_region", "aws_endpoint_url", "aws_identity_endpoint_url", "allow_unsafe_aws_endpoint_urls")
    kubeconfig = kube.service_account_kubeconfig(pod(deployment)["serviceAccountName"])
    mark = kube.audit_mark()
    start("iam", kubeconfig=kubeconfig, args=args, env=env, **dict.fromkeys(from_chart))

    app = tenant.role()
    tenant.apply(app)
    tenant.ready(app)
    tenant.apply(app := tenant.role(description="edited"))
    assert "services.k8s.aws/state" in tenant.ready(app)["metadata"]["annotations"]
    assert "permissionsBoundary must" in tenant.refusal(app, {"spec": {"permissionsBoundary": None}})
    assert "state is not for tenants" in tenant.refusal(app, {"metadata": {"annotations": controls(state="{}")}})
    assert "cannot patch" in tenant.refusal(app, {"status": {"roleID": "forged"}}, "/status")
    assert "may patch yourself" in tenant.refusal(export("arn"))
    kube.apply(with_metadata(export("arn"), namespace=tenant.namespace))
    assert not tenant.refusal(export("arn"), {"metadata": {"finalizers": None, "labels": {"team": "a"}}})
    tenant.delete(export("arn"))
    tenant.gone(export("arn"))

    # From here on, the tenant may do anything that RBAC can allow in one namespace.
    tenant.bind("cluster-admin")
    eventually(
        lambda: "only the controller" in tenant.refusal(app, {"status": {"roleID": "forged"}}, "/status"), "rights"
    )
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": tenant.namespace}}
    for change in ({"labels": {"example.com/tenant": None}}, {"annotations": controls(owner_account_id=ACCOUNT)}):
        for subresource in ("", "/status"):
            assert "all namespaces" in tenant.refusal(namespace, {"metadata": change}, subresource)
    tenant.annotate(namespace, {"example.com/contact": "team"})
    kube.patch(namespace, {"metadata": {"labels": {"example.com/team": "a"}}})
    tenant.apply(target := config_map("arn", {}), export("arn"))
    tenant.wait(target, lambda live: live.get("data"), "to hold the export")

    tenant.ready(earlier)
    assert "ignore-field-drift" in tenant.refusal(earlier, {"spec": {"permissionsBoundary": BOUNDARY}})
    tenant.annotate(earlier, controls(deletion_policy="delete"))
    tenant.delete(app, earlier, export("arn"))
    tenant.gone(app, earlier, export("arn"))
    assert aws.client("iam").list_roles()["Roles"] == []
    assert [each for each in kube.writes(mark) if each.user.endswith("-controller") and each.code == 403] == []


def test_an_earlier_object_can_be_deleted_but_not_turned_to_another_use(tenant, kube):
    boundary = policy(name="boundary", path="/platform/")
    watched = annotated(tenant.role(), read_only="true")
    cluster = manifest("eks/Cluster", "main", {"name": "main", "resourcesVPCConfig": {}, "deletionProtection": True})
    earlier = [boundary, watched, cluster]
    kube.apply(*(with_metadata(obj, namespace=tenant.namespace, finalizers=["example.com/held"]) for obj in earlier))
    tenant.install("iam")
    tenant.install("eks")

    assert "can only be deleted" in tenant.refusal(boundary, {"spec": {"name": f"{tenant.prefix}app", "path": "/"}})
    assert "to remove" in tenant.refusal(watched, {"metadata": {"annotations": controls(read_only=None)}})
    assert "not for tenants" in tenant.refusal(cluster, {"spec": {"version": "1.33"}})
    tenant.delete(*earlier)
    tenant.patch(cluster, {"spec": {"deletionProtection": False}})
    for obj in earlier:
        tenant.patch(obj, {"metadata": {"finalizers": None}})
    tenant.gone(*earlier)


@pytest.mark.parametrize("service", services())
def test_every_example_is_judged_without_an_error(tenant, service):
    everything = [f"{service}/{crd['spec']['names']['kind']}" for crd in crds(service)]
    tenant.install(service, allowedKinds=everything)
    examples = [obj for file in ROOT.glob(f"services/{service}/examples/*.yaml") for obj in load_yaml(file)]
    refusals = [tenant.refusal(obj) for obj in examples if obj["apiVersion"].startswith(f"{service}.")]
    # Certificates, file systems and zones have no name that a prefix could apply to.
    if "prefixed" in (chart(service) / "tenant-rules.yaml").read_text():
        assert any(refusals), "no example's name was refused"
    assert [text for text in refusals if text and not re.search(r"denied request: spec\.\S+ must", text)] == []


def fields(schema, path=""):
    """Each path of a spec, spelled as in tenant-rules.yaml, with its type."""
    if schema.get("type") == "array":
        return {path: "array"} | fields(schema["items"], f"{path}[]")
    below = [fields(member, f"{path}.{name}".lstrip(".")) for name, member in schema.get("properties", {}).items()]
    return {path: schema.get("type")} | {key: value for each in below for key, value in each.items()}


@pytest.mark.parametrize("service", services())
def test_the_rules_name_real_fields_and_every_field_that_takes_a_role(service):
    [facts] = load_yaml(chart(service) / "service.yaml")
    rules = {
        kind: own
        for file in chart(service).glob("tenant-rules.yaml")
        for kind, own in load_yaml(file)[0]["kinds"].items()
    }
    specs = {
        crd["spec"]["names"]["kind"]: crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] for crd in crds(service)
    }
    assert rules.keys() <= specs.keys()
    for kind, schema in specs.items():
        known, own = fields(schema["properties"]["spec"]), rules.get(kind, {})
        assert {*own.get("fields", {}), *own.get("free", [])} <= known.keys()
        filled = {reference["fills"] for reference in facts["kinds"][kind]["references"] or []}
        takes_role = re.compile(r"(?i)(role|instanceProfile)\.?(arn|name)?(\[])?$")
        roles = {path for path, type_ in known.items() if type_ == "string" and takes_role.search(path)}
        # Argo CD's roles are not IAM's.
        assert roles - filled - own.get("fields", {}).keys() <= {"configuration.argoCD.rbacRoleMappings[].role"}


def test_guard_rails_are_off_by_default_and_need_a_selector(tmp_path):
    helm = Helm(tmp_path)
    assert [obj for obj in helm.render(chart("iam"), {}) if obj["kind"].startswith("Validating")] == []
    for rails, complaint in [({"enabled": True}, "namespaceSelector"), (RAILS | {"allowedRole": []}, "allowedRole")]:
        with pytest.raises(HelmError, match=complaint):
            helm.render(chart("iam"), {"guardRails": rails})
