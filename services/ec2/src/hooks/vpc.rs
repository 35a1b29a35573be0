//! A VPC's address blocks, and the rules that its default security group starts with.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, net};

use crate::kinds::vpc::*;
use crate::shapes::{IpPermission, IpRange, Ipv6Range, SecurityGroup, UserIdGroupPair, VpcCidrBlockState};

impl Hooks for Vpc {
    async fn observe(_: Reader<'_>, _: Id, vpc: Record) -> Result<Option<Provided>, CallFailure> {
        let mut blocks = vpc.cidr_block_association_set.unwrap_or_default();
        blocks.retain(|block| is_live(&block.cidr_block_state));
        // A spec that is written from this must start with the primary block.
        blocks.sort_by_key(|block| block.cidr_block != vpc.cidr_block);
        let mut ipv6 = vpc.ipv6_cidr_block_association_set.unwrap_or_default();
        ipv6.retain(|block| is_live(&block.ipv6_cidr_block_state));
        let has_rules = vpc.default_group.or_empty().first().map(|group| !revocations(group).is_empty());
        Ok(Some(Provided {
            blocks: Some(blocks),
            ipv6: Some(ipv6),
            default_rules_exist: Some(has_rules == Some(true)),
            default_rules_revoked: Some(has_rules == Some(false)),
        }))
    }

    fn keep_primary_block(wanted: Vec<String>, vpc: &Record, _: &Subject<'_>) -> Result<Vec<String>, Refusal> {
        match vpc.cidr_block.as_ref().filter(|primary| !wanted.contains(primary)) {
            None => Ok(wanted),
            Some(primary) if wanted.is_empty() => Ok(vec![primary.clone()]),
            Some(primary) => Err(Refusal(format!("spec.cidrBlocks must keep {primary:?}, which AWS cannot remove"))),
        }
    }

    fn revoke_default_rules(vpc: &Resource<'_>, _: Vec<Call>) -> Planned {
        let wait = || PlanError::Wait("the default security group's rules are revoked once EC2 shows the group".into());
        vpc.record.default_group.or_empty().first().map(revocations).ok_or_else(wait)
    }

    /// Gives a VPC its first IPv6 block. Another would not replace it, and its subnets depend on it.
    fn add_ipv6_block(vpc: &Resource<'_>, _: Vec<Call>) -> Planned {
        let wanted = vpc.wanted.clone();
        let Some(block) = vpc.record.ipv6.or_empty().first() else {
            return Ok(vec![Call::new(AssociateVpcCidrBlock {
                vpc_id: Some(vpc.id.vpc_id.clone()),
                amazon_provided_ipv6_cidr_block: wanted.amazon_provided_ipv6_cidr_block,
                ipv6_cidr_block: wanted.ipv6_cidr_block,
                ipv6_cidr_block_network_border_group: wanted.ipv6_cidr_block_network_border_group,
                ipv6_ipam_pool_id: wanted.ipv6_ipam_pool_id,
                ipv6_netmask_length: wanted.ipv6_netmask_length,
                ipv6_pool: wanted.ipv6_pool,
                ..Default::default()
            })]);
        };
        let (held, pool) = (block.ipv6_cidr_block.or_empty(), block.ipv6_pool.or_empty());
        let group = block.network_border_group.or_empty();
        let agreements = [
            (Field::AmazonProvidedIpv6CidrBlock, wanted.amazon_provided_ipv6_cidr_block.map(|_| pool == "Amazon")),
            (Field::Ipv6CidrBlock, wanted.ipv6_cidr_block.map(|it| net::cidr(&it) == *held)),
            (
                Field::Ipv6CidrBlockNetworkBorderGroup,
                wanted.ipv6_cidr_block_network_border_group.map(|it| it == *group),
            ),
            // EC2 does not say which IPAM pool a block came from.
            (Field::Ipv6IpamPoolId, wanted.ipv6_ipam_pool_id.map(|_| pool != "Amazon")),
            (Field::Ipv6NetmaskLength, wanted.ipv6_netmask_length.map(|it| held.ends_with(&format!("/{it}")))),
            (Field::Ipv6Pool, wanted.ipv6_pool.map(|it| it == *pool)),
        ];
        match agreements.into_iter().find(|(field, agrees)| vpc.differs(*field) && *agrees == Some(false)) {
            Some((field, _)) => Err(PlanError::Refuse(format!(
                "spec.{} cannot be changed, because the VPC has the IPv6 block {held} already",
                <&str>::from(field)
            ))),
            None => Ok(Vec::new()),
        }
    }
}

/// Blocks stay listed after they have gone.
fn is_live(state: &Option<VpcCidrBlockState>) -> bool {
    matches!(state.or_empty().state.as_deref(), Some("associating" | "associated"))
}

/// The calls that revoke what is left of a default group's first rules. Any other rule stays.
fn revocations(group: &SecurityGroup) -> Vec<Call> {
    let (group_id, mut calls) = (&group.group_id, Vec::new());
    let all_traffic = || IpPermission { ip_protocol: Some("-1".into()), ..Default::default() };
    let [mut ingress, egress] = [&group.ip_permissions, &group.ip_permissions_egress]
        .map(|rules| rules.or_empty().iter().filter(|rule| rule.ip_protocol.or_empty() == "-1"));
    let revoke_egress = |rule| {
        Call::new(RevokeSecurityGroupEgress {
            group_id: group_id.clone(),
            ip_permissions: Some(vec![rule]),
            ..Default::default()
        })
    };
    if ingress.any(|rule| rule.user_id_group_pairs.or_empty().iter().any(|pair| pair.group_id == *group_id)) {
        let itself = UserIdGroupPair { group_id: group_id.clone(), ..Default::default() };
        let ip_permissions = Some(vec![IpPermission { user_id_group_pairs: Some(vec![itself]), ..all_traffic() }]);
        calls.push(Call::new(RevokeSecurityGroupIngress {
            group_id: group_id.clone(),
            ip_permissions,
            ..Default::default()
        }));
    }
    let anywhere = IpRange { cidr_ip: Some("0.0.0.0/0".into()), description: None };
    if egress.clone().flat_map(|rule| rule.ip_ranges.or_empty()).any(|range| range.cidr_ip == anywhere.cidr_ip) {
        calls.push(revoke_egress(IpPermission { ip_ranges: Some(vec![anywhere]), ..all_traffic() }));
    }
    let anywhere = Ipv6Range { cidr_ipv6: Some("::/0".into()), description: None };
    if egress.flat_map(|rule| rule.ipv6_ranges.or_empty()).any(|range| range.cidr_ipv6 == anywhere.cidr_ipv6) {
        calls.push(revoke_egress(IpPermission { ipv6_ranges: Some(vec![anywhere]), ..all_traffic() }));
    }
    calls.into_iter().map(Call::removal).collect()
}
