//! The tags by which other controllers mark the resources that they run.

use std::collections::BTreeMap;

use serde_json::Value;

/// Each controller with its tag keys, where a final `*` stands for any text. The first that fits is named, so a
/// controller comes before those that it works through.
///
/// Keys that people set so that a controller finds their own resources are not here: `karpenter.sh/discovery`,
/// `kubernetes.io/role/elb` and `kubernetes.io/cluster/<name>`.
const MANAGERS: [(&str, &[&str]); 9] = [
    // The conditions of Karpenter's IAM policy. The last two are from before version 1.
    (
        "Karpenter",
        &[
            "karpenter.sh/nodepool",
            "karpenter.sh/nodeclaim",
            "karpenter.k8s.aws/ec2nodeclass",
            "karpenter.k8s.aws/cluster",
            "karpenter.sh/provisioner-name",
            "karpenter.sh/managed-by",
        ],
    ),
    // The conditions of the policy AWSServiceRoleForAmazonEKSNodegroup.
    ("an EKS managed node group", &["eks:nodegroup-name"]),
    // "AWS Resource Tags" in its documentation, and the policy for upgrades from version 1.
    (
        "the AWS Load Balancer Controller",
        &["elbv2.k8s.aws/cluster", "elbv2.k8s.aws/resource", "ingress.k8s.aws/*", "service.k8s.aws/*"],
    ),
    (IN_TREE, &["kubernetes.io/service-name"]),
    // The conditions of the policies for a cluster's role.
    ("EKS Auto Mode", &["eks:kubernetes-node-*", "ingress.eks.amazonaws.com/*", "service.eks.amazonaws.com/*"]),
    ("an Auto Scaling group", &["aws:autoscaling:*"]),
    ("CloudFormation", &["aws:cloudformation:*"]),
    ("EKS", &["aws:eks:*", "eks:cluster-name", "eks:eks-cluster-name"]),
    ("an EC2 fleet", &["aws:ec2:fleet-id", "aws:ec2spot:fleet-request-id"]),
];
const IN_TREE: &str = "Kubernetes' own load balancer controller";

/// Says which controller runs the resource, and how that shows.
pub fn manager_of(spec: &Value, tags: &BTreeMap<String, String>) -> Option<String> {
    let tagged = |patterns: &[&str]| {
        let fits =
            |key: &str, pattern: &str| pattern.strip_suffix('*').map_or(key == pattern, |it| key.starts_with(it));
        patterns.iter().find_map(|pattern| tags.keys().find(|key| fits(key, pattern)))
    };
    let by_tag =
        MANAGERS.iter().find_map(|(manager, keys)| Some(format!("{manager} manages it (tag {})", tagged(keys)?)));
    // That controller gives its security groups no tag but the cluster's.
    by_tag.or_else(|| {
        let name = spec["name"].as_str().filter(|name| name.starts_with("k8s-elb-"))?;
        let key = tagged(&["kubernetes.io/cluster/*", "KubernetesCluster"])?;
        Some(format!("{IN_TREE} manages it (name {name}, tag {key})"))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_controllers_own_tags_count_and_those_for_discovery_do_not() {
        let cases: [(&str, &[&str], Option<&str>); 8] = [
            ("a", &["aws:ec2:fleet-id", "eks:eks-cluster-name", "karpenter.sh/nodepool"], Some("Karpenter")),
            ("a", &["aws:autoscaling:groupName", "eks:nodegroup-name"], Some("an EKS managed node group")),
            ("a", &["ingress.k8s.aws/stack"], Some("the AWS Load Balancer Controller")),
            ("a", &["aws:cloudformation:stack-name"], Some("CloudFormation")),
            ("k8s-elb-a1", &["kubernetes.io/cluster/main"], Some(IN_TREE)),
            ("k8s-elb-a1", &[], None),
            ("a", &["karpenter.sh/discovery", "kubernetes.io/cluster/main", "kubernetes.io/role/elb"], None),
            ("a", &["aws:ec2launchtemplate:id", "eks:cluster-name-of-ours"], None),
        ];
        for (name, keys, expected) in cases {
            let tags = keys.iter().map(|key| (key.to_string(), "owned".into())).collect();
            let found = manager_of(&json!({"name": name}), &tags);
            assert_eq!(found.as_deref().and_then(|it| it.split(" manages it").next()), expected, "{keys:?}");
        }
    }
}
