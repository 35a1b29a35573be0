objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: InstanceProfile
    metadata: {name: bastion-profile}
    spec:
      name: bastion
      roleRef: {from: {name: reporter}}
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: InstanceProfile
    metadata: {name: debug-profile}
    spec:
      name: debug
      roleRef: {from: {name: reporter}}

read:
  instance: {call: describe_instances, with: {InstanceIds: [$status.instanceID]}, take: "Reservations[0].Instances[0]"}
  userData:
    call: describe_instance_attribute
    with: {InstanceId: $status.instanceID, Attribute: userData}
    take: UserData.Value
  noTermination:
    call: describe_instance_attribute
    with: {InstanceId: $status.instanceID, Attribute: disableApiTermination}
    take: DisableApiTermination.Value
  noStop:
    call: describe_instance_attribute
    with: {InstanceId: $status.instanceID, Attribute: disableApiStop}
    take: DisableApiStop.Value
  onShutdown:
    call: describe_instance_attribute
    with: {InstanceId: $status.instanceID, Attribute: instanceInitiatedShutdownBehavior}
    take: InstanceInitiatedShutdownBehavior.Value
  credits:
    call: describe_instance_credit_specifications
    with: {InstanceIds: [$status.instanceID]}
    take: InstanceCreditSpecifications[0].CpuCredits
tags: instance.Tags

created:
  instance:
    State: {Name: running}
    ImageId: $spec.imageID
    InstanceType: t3.large
    SubnetId: $Subnet/private-a.status.subnetID
    MetadataOptions: {HttpTokens: required}
  userData: $spec.userData

drift:
  - {call: modify_instance_metadata_options, with: {InstanceId: $status.instanceID, HttpTokens: optional}}

fixed:
  - {imageID: ami-0fedcba9876543210}

edits:
  - spec:
      disableAPITermination: true
      disableAPIStop: true
      instanceInitiatedShutdownBehavior: terminate
      sourceDestCheckEnabled: false
      monitoring: {enabled: true}
      creditSpecification: {cpuCredits: standard}
      maintenanceOptions: {autoRecovery: disabled}
      iamInstanceProfile: {name: bastion}
      metadataOptions: {httpPutResponseHopLimit: 3, httpProtocolIPv6: enabled, instanceMetadataTags: enabled}
      privateDNSNameOptions: {enableResourceNameDNSARecord: true, enableResourceNameDNSAAAARecord: true}
    shows:
      noTermination: true
      noStop: true
      onShutdown: terminate
      credits: standard
      contains(['pending', 'enabled'], instance.Monitoring.State): true
      instance:
        SourceDestCheck: false
        MaintenanceOptions: {AutoRecovery: disabled}
        IamInstanceProfile: {Arn: $InstanceProfile/bastion-profile.status.ackResourceMetadata.arn}
        MetadataOptions: {HttpTokens: required, HttpPutResponseHopLimit: 3, HttpProtocolIpv6: enabled}
        PrivateDnsNameOptions: {EnableResourceNameDnsARecord: true, EnableResourceNameDnsAAAARecord: true}
  - spec: {iamInstanceProfile: {name: debug}, metadataOptions: {httpTokens: optional, httpEndpoint: disabled}}
    shows:
      instance.MetadataOptions: {HttpTokens: optional, HttpEndpoint: disabled}
      instance.IamInstanceProfile.Arn: $InstanceProfile/debug-profile.status.ackResourceMetadata.arn
  - spec:
      disableAPITermination: null
      disableAPIStop: null
      instanceInitiatedShutdownBehavior: null
      sourceDestCheckEnabled: null
      monitoring: null
      maintenanceOptions: null
      iamInstanceProfile: null
    shows:
      noTermination: false
      noStop: false
      onShutdown: stop
      contains(['disabling', 'disabled'], instance.Monitoring.State): true
      instance:
        SourceDestCheck: true
        MaintenanceOptions: {AutoRecovery: default}
        IamInstanceProfile: null
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {instanceID: $status.instanceID}

variants:
  stopped:
    objects:
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: SecurityGroup
        metadata: {name: bastions}
        spec:
          name: bastions
          description: Bastions
          vpcRef: {from: {name: main}}
    edits:
      - spec: {securityGroupIDs: [$SecurityGroup/bastions.status.id]}
        shows:
          instance.SecurityGroups: [{GroupName: bastions}]
      # EC2 changes these only while the instance is stopped, and the controller never stops one.
      - before:
          - {call: stop_instances, with: {InstanceIds: [$status.instanceID]}}
        spec:
          instanceType: t3.xlarge
          userData: IyEvYmluL3NoCmVjaG8gYWdhaW4K
          ebsOptimized: true
          kernelID: aki-0123abcd
          ramDiskID: ari-0123abcd
          cpuOptions: {coreCount: 2, threadsPerCore: 1, nestedVirtualization: enabled}
          capacityReservationSpecification: {capacityReservationPreference: none}
          placement: {tenancy: dedicated, groupName: racks, partitionNumber: 2}
          privateDNSNameOptions: {hostnameType: resource-name}
        shows:
          userData: IyEvYmluL3NoCmVjaG8gYWdhaW4K
          instance:
            State: {Name: stopped}
            InstanceType: t3.xlarge
            EbsOptimized: true
            KernelId: aki-0123abcd
            RamdiskId: ari-0123abcd
            CpuOptions: {CoreCount: 2, ThreadsPerCore: 1, NestedVirtualization: enabled}
            CapacityReservationSpecification: {CapacityReservationPreference: none}
            Placement: {Tenancy: dedicated, GroupName: racks, PartitionNumber: 2}
            PrivateDnsNameOptions: {HostnameType: resource-name}
      - spec:
          userData: null
          capacityReservationSpecification: null
          placement: {tenancy: host, affinity: host, hostID: h-0123456789abcdef0}
        shows:
          instance.CapacityReservationSpecification.CapacityReservationPreference: open
          instance.Placement: {Tenancy: host, Affinity: host, HostId: h-0123456789abcdef0}
          userData: null
  template:
    spec: {instanceType: null, blockDeviceMappings: null, launchTemplate: {launchTemplateRef: {from: {name: workers}}}}
    created:
      instance.InstanceType: m5.large
  spot:
    spec:
      instanceMarketOptions: {marketType: spot, spotOptions: {spotInstanceType: persistent, instanceInterruptionBehavior: stop}}
    created:
      instance.SpotInstanceRequestId: $status.spotInstanceRequestID
