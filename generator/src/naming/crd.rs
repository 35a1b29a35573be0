//! Names as ACK's CRDs spell them.

use super::words::{Rules, capitalised, words};

/// Words that a CRD writes in capitals. Sorted, for the binary search.
const INITIALISMS: &[&str] = &[
    "acl", "acm", "aes", "ami", "api", "arn", "asn", "aws", "az", "bgp", "cd", "cidr", "cpu", "csv", "db", "dhcp",
    "dns", "ebs", "ec2", "ecmp", "ecr", "ecs", "efs", "eks", "ena", "fpga", "gpu", "html", "http", "https", "iam",
    "icmp", "id", "idc", "iops", "ip", "ipam", "json", "jwt", "kms", "ldap", "mfa", "nat", "oidc", "ram", "sdk", "sns",
    "sql", "sqs", "sriov", "sse", "ssl", "tcp", "tls", "ttl", "udp", "uri", "url", "uuid", "vgw", "vlan", "vpc", "vpn",
    "xml", "yaml",
];

/// The key of a model's member in a CRD: `Ipv6CidrBlock` gives `ipv6CIDRBlock`.
pub fn crd_key(model_name: &str) -> String {
    let mut words = words(model_name, Rules::Initialisms).into_iter();
    let Some(first) = words.next() else { return model_name.to_owned() };
    let mut key = first.to_ascii_lowercase();
    key.extend(words.map(spelled));
    key
}

/// The kind for a resource's name in the model: `VpcEndpoint` gives `VPCEndpoint`.
pub fn kind_name(model_name: &str) -> String {
    words(model_name, Rules::Initialisms).into_iter().map(spelled).collect()
}

fn spelled(word: &str) -> String {
    let lower = word.to_ascii_lowercase();
    let known = |word: &str| INITIALISMS.binary_search(&word).is_ok();
    if let Some(version) = lower.strip_prefix("ipv") {
        format!("IPv{version}")
    } else if known(&lower) || known(lower.trim_end_matches(|c: char| c.is_ascii_digit())) {
        lower.to_ascii_uppercase()
    } else if let Some(one) = lower.strip_suffix('s').filter(|one| known(one)) {
        one.to_ascii_uppercase() + "s"
    } else {
        capitalised(word)
    }
}

/// A kind's plural, in lower case: `AccessEntry` gives `accessentries`.
pub fn plural(kind: &str) -> String {
    let kind = kind.to_ascii_lowercase();
    let ends = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
    if let Some(stem) = kind.strip_suffix('y').filter(|_| !ends(&["ay", "ey", "oy", "uy"])) {
        format!("{stem}ies")
    } else if let Some(stem) = kind.strip_suffix("sis") {
        format!("{stem}ses")
    } else if ends(&["ss", "us", "alias", "x", "ch", "sh"]) {
        kind + "es"
    } else if ends(&["s"]) {
        kind
    } else {
        kind + "s"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn initialisms_are_sorted() {
        assert!(INITIALISMS.is_sorted());
    }

    #[test]
    fn keys_are_spelled_as_in_acks_crds() {
        for (name, expected) in [
            ("VpcId", "vpcID"),
            ("Ipv6CidrBlock", "ipv6CIDRBlock"),
            ("AmazonProvidedIpv6CidrBlock", "amazonProvidedIPv6CIDRBlock"),
            ("SubnetIds", "subnetIDs"),
            ("ClientIDList", "clientIDList"),
            ("AWSServiceName", "awsServiceName"),
            ("EnableDns64", "enableDNS64"),
            ("EnableResourceNameDnsAAAARecord", "enableResourceNameDNSAAAARecord"),
            ("MemoryGiBPerVCpu", "memoryGiBPerVCPU"),
            ("publicAccessCidrs", "publicAccessCIDRs"),
            ("ProviderARNs", "providerARNs"),
            ("IdleTimeout", "idleTimeout"),
        ] {
            assert_eq!(crd_key(name), expected);
        }
        assert_eq!(kind_name("NetworkAcl"), "NetworkACL");
    }

    #[test]
    fn plurals_are_english() {
        for (kind, expected) in [
            ("VPC", "vpcs"),
            ("Policy", "policies"),
            ("NATGateway", "natgateways"),
            ("DHCPOptions", "dhcpoptions"),
            ("ElasticIPAddress", "elasticipaddresses"),
            ("EventBus", "eventbuses"),
            ("Alias", "aliases"),
        ] {
            assert_eq!(plural(kind), expected);
        }
    }
}
