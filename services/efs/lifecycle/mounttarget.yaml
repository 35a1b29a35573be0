objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: SecurityGroup
    metadata: {name: nfs-clients}
    spec: {name: nfs-clients, description: Mounts file systems, vpcRef: {from: {name: main}}}

read:
  target: {call: describe_mount_targets, with: &it {MountTargetId: $status.mountTargetID}, take: "MountTargets[0]"}
  groups: {call: describe_mount_target_security_groups, with: *it, take: SecurityGroups}

created:
  target: {SubnetId: $Subnet/private-a.status.subnetID, NetworkInterfaceId: $status.networkInterfaceID}
  groups: [$SecurityGroup/web.status.id]

drift:
  - call: modify_mount_target_security_groups
    with: {MountTargetId: $status.mountTargetID, SecurityGroups: [$SecurityGroup/nfs-clients.status.id]}

fixed:
  - {ipAddress: 10.0.16.200}
  - {subnetRef: {from: {name: private-b}}}

edits:
  - spec: {securityGroupRefs: [{from: {name: web}}, {from: {name: nfs-clients}}]}
    shows:
      groups: [$SecurityGroup/web.status.id, $SecurityGroup/nfs-clients.status.id]

adopt: {mountTargetID: $status.mountTargetID}
