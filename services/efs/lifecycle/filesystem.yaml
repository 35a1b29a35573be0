read:
  system: {call: describe_file_systems, with: &it {FileSystemId: $status.fileSystemID}, take: "FileSystems[0]"}
  backups: {call: describe_backup_policy, with: *it, take: BackupPolicy.Status, absent: PolicyNotFound}
  lifecycle: {call: describe_lifecycle_configuration, with: *it, take: LifecyclePolicies}
  policy: {call: describe_file_system_policy, with: *it, take: Policy, absent: PolicyNotFound}
  replicas: {call: describe_replication_configurations, with: *it, take: "Replications[].Destinations[]", absent: ReplicationNotFound}
tags: system.Tags

created:
  system: {Encrypted: true, ThroughputMode: elastic}
  backups: ENABLED
  lifecycle: [{TransitionToIA: AFTER_30_DAYS}]

drift:
  - {call: put_lifecycle_configuration, with: {FileSystemId: $status.fileSystemID, LifecyclePolicies: []}}

fixed:
  - {encrypted: false}
  - {performanceMode: maxIO}

edits:
  - spec:
      throughputMode: provisioned
      provisionedThroughputInMiBps: 8
      backupPolicy: {status: DISABLED}
      fileSystemProtection: {replicationOverwriteProtection: DISABLED}
      lifecyclePolicies: [{transitionToIA: AFTER_7_DAYS}, {transitionToPrimaryStorageClass: AFTER_1_ACCESS}]
      policy: |
        {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": {"AWS": "*"}, "Action": "*",
          "Condition": {"Bool": {"aws:SecureTransport": "false"}}}]}
      tags: [{key: Name, value: media}]
    shows:
      system:
        ThroughputMode: provisioned
        ProvisionedThroughputInMibps: 8.0
        FileSystemProtection: {ReplicationOverwriteProtection: DISABLED}
      backups: DISABLED
      lifecycle: [{TransitionToIA: AFTER_7_DAYS}, {TransitionToPrimaryStorageClass: AFTER_1_ACCESS}]
      policy: {Statement: [{Effect: Deny}]}
  - spec:
      throughputMode: null
      provisionedThroughputInMiBps: null
      fileSystemProtection: null
      lifecyclePolicies: null
      policy: null
      tags: null
    shows:
      system: {ThroughputMode: bursting, FileSystemProtection: {ReplicationOverwriteProtection: ENABLED}}
      lifecycle: []
      policy: null
  - spec: {replicationConfiguration: [{region: eu-west-1}]}
    shows: {replicas: [{Region: eu-west-1, Status: ENABLED}]}
  - spec: {replicationConfiguration: null}
    shows: {replicas: null}
  # The delete has to end this one.
  - spec: {replicationConfiguration: [{region: us-east-1, availabilityZoneName: us-east-1a}]}
    shows: {replicas: [{Region: us-east-1}]}

adopt: {fileSystemID: $status.fileSystemID}
