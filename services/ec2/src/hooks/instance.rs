//! What an instance has through other resources: its IAM profile, its interfaces and its Spot request.

use tack_runtime::hooks::{OrEmpty, Refusal, Side};

use crate::kinds::instance::*;
use crate::shapes::{IamInstanceProfileSpecification as Profile, InstanceNetworkInterface, SpotInstanceRequest};

impl Hooks for Instance {
    /// EC2 returns an ARN even for a profile that was given by name. Names are unique in an account, whatever the path.
    fn profile_by_name(profile: Profile, _: Side, _: &Subject<'_>) -> Result<Profile, Refusal> {
        let of_arn = profile.arn.and_then(|arn| arn.rsplit('/').next().map(String::from));
        Ok(Profile { name: of_arn.or(profile.name), arn: None })
    }

    fn change_profile(instance: &Resource<'_>, _: Vec<Call>) -> Planned {
        let iam_instance_profile = instance.wanted.iam_instance_profile.clone().filter(|it| it.name.is_some());
        let association_id = instance.record.profiles.or_empty().first().and_then(|it| it.association_id.clone());
        let instance_id = Some(instance.id.instance_id.clone());
        let call = match (&iam_instance_profile, &association_id) {
            (None, None) => return Ok(Vec::new()),
            (None, Some(_)) => Call::new(DisassociateIamInstanceProfile { association_id }).removal(),
            (Some(_), None) => Call::new(AssociateIamInstanceProfile { instance_id, iam_instance_profile }),
            (Some(_), Some(_)) => {
                Call::new(ReplaceIamInstanceProfileAssociation { association_id, iam_instance_profile })
            }
        };
        Ok(vec![call])
    }

    /// EC2 takes security groups and the source check for a whole instance only while that has one interface.
    fn on_primary_interface(instance: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let interfaces = instance.record.network_interfaces.or_empty();
        let Some(primary) = interfaces.iter().find(is_primary).filter(|_| interfaces.len() > 1) else {
            return Ok(calls);
        };
        for call in &mut calls {
            if let Input::ModifyInstanceAttribute(input) = &call.input {
                *call = Call::new(ModifyNetworkInterfaceAttribute {
                    network_interface_id: primary.network_interface_id.clone(),
                    groups: input.groups.clone(),
                    source_dest_check: input.source_dest_check.clone(),
                    ..Default::default()
                });
            }
        }
        Ok(calls)
    }

    /// A persistent request answers the end of its instance with a new one, which no object would own.
    fn cancel_spot_request(instance: &Resource<'_>, terminate: Vec<Call>) -> Planned {
        let requests = instance.record.spot_requests.or_empty().iter().filter(would_launch);
        let cancel =
            |id| Call::new(CancelSpotInstanceRequests { spot_instance_request_ids: Some(vec![id]), dry_run: None });
        // The instance store goes with it, and by default so does the root volume.
        let terminate = terminate.into_iter().map(Call::destroys_data);
        Ok(requests
            .filter_map(|request| request.spot_instance_request_id.clone())
            .map(cancel)
            .chain(terminate)
            .collect())
    }
}

fn is_primary(interface: &&InstanceNetworkInterface) -> bool {
    let attachment = interface.attachment.or_empty();
    attachment.device_index == Some(0) && attachment.network_card_index.unwrap_or(0) == 0
}

fn would_launch(request: &&SpotInstanceRequest) -> bool {
    request.r#type.or_empty() == "persistent"
        && matches!(request.state.as_deref(), Some("open" | "active" | "disabled"))
}
