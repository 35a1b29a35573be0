read:
  labels: {call: get_bucket_tagging, with: &it {Bucket: example-shop-invoices}, take: TagSet}
  abac: {call: get_bucket_abac, with: *it, take: AbacStatus.Status}
  accelerate: {call: get_bucket_accelerate_configuration, with: *it, take: Status}
  acl: {call: get_bucket_acl, with: *it, take: "Grants[].Permission"}
  analytics: {call: list_bucket_analytics_configurations, with: *it, take: AnalyticsConfigurationList}
  blocks: {call: get_public_access_block, with: *it, take: PublicAccessBlockConfiguration}
  cors: {call: get_bucket_cors, with: *it, take: CORSRules, absent: NoSuchCORSConfiguration}
  encryption: {call: get_bucket_encryption, with: *it, take: "ServerSideEncryptionConfiguration.Rules[0]"}
  inventory: {call: list_bucket_inventory_configurations, with: *it, take: InventoryConfigurationList}
  lifecycle: {call: get_bucket_lifecycle_configuration, with: *it, take: Rules, absent: NoSuchLifecycleConfiguration}
  lock: {call: get_object_lock_configuration, with: *it, take: ObjectLockConfiguration, absent: ObjectLockConfigurationNotFoundError}
  logging: {call: get_bucket_logging, with: *it, take: LoggingEnabled}
  metrics: {call: list_bucket_metrics_configurations, with: *it, take: MetricsConfigurationList}
  notification: {call: get_bucket_notification_configuration, with: *it}
  ownership: {call: get_bucket_ownership_controls, with: *it, take: "OwnershipControls.Rules[0].ObjectOwnership"}
  payer: {call: get_bucket_request_payment, with: *it, take: Payer}
  policy: {call: get_bucket_policy, with: *it, take: Policy, absent: NoSuchBucketPolicy}
  replication: {call: get_bucket_replication, with: *it, take: ReplicationConfiguration, absent: ReplicationConfigurationNotFoundError}
  tiering: {call: list_bucket_intelligent_tiering_configurations, with: *it, take: IntelligentTieringConfigurationList}
  versioning: {call: get_bucket_versioning, with: *it, take: Status}
  website: {call: get_bucket_website, with: *it, absent: NoSuchWebsiteConfiguration}
tags: labels

created:
  versioning: Enabled
  encryption: {ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms"}, BucketKeyEnabled: true}
  lifecycle: [{ID: old-versions, NoncurrentVersionExpiration: {NoncurrentDays: 90}}]
  blocks: &blocked {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
  ownership: BucketOwnerEnforced

drift:
  - {call: delete_bucket_lifecycle, with: *it}
  - {call: delete_bucket_encryption, with: *it}

fixed:
  - {createBucketConfiguration: {locationConstraint: eu-west-1}}

edits:
  # A public website, which takes three settings in the right order.
  - spec:
      publicAccessBlock: {blockPublicACLs: false, blockPublicPolicy: false, ignorePublicACLs: false, restrictPublicBuckets: false}
      ownershipControls: {rules: [{objectOwnership: BucketOwnerPreferred}]}
      acl: public-read
      policy: |
        {"Statement": {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::example-shop-invoices/*"}}
      website:
        indexDocument: {suffix: index.html}
        routingRules: [{condition: {keyPrefixEquals: old/}, redirect: {replaceKeyPrefixWith: ""}}]
      cors: {corsRules: [{allowedMethods: [GET, HEAD], allowedOrigins: ["https://example.com"]}]}
      accelerate: {status: Enabled}
      requestPayment: {payer: Requester}
      encryption: {rules: [{applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms:dsse"}}]}
      tagging: {tagSet: [{key: team, value: payments}, {key: reviewed}]}
    shows:
      blocks: {BlockPublicAcls: false, BlockPublicPolicy: false, IgnorePublicAcls: false, RestrictPublicBuckets: false}
      ownership: BucketOwnerPreferred
      acl: [FULL_CONTROL, READ]
      policy: {Statement: {Principal: "*"}}
      website: {IndexDocument: {Suffix: index.html}, RoutingRules: [{Redirect: {ReplaceKeyPrefixWith: ""}}]}
      cors: [{AllowedMethods: [GET, HEAD]}]
      accelerate: Enabled
      payer: Requester
      encryption: {ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms:dsse"}, BucketKeyEnabled: false}
  - spec:
      acl: null
      grantFullControl: &partner id="79a59df900b949e55d96a1e698fbacedfd6e09d98eacf8f8d5218e7cd47ef2be"
      grantRead: *partner
      grantReadACP: *partner
      grantWrite: uri=http://acs.amazonaws.com/groups/s3/LogDelivery
      grantWriteACP: *partner
      lifecycle: {rules: [{status: Enabled, filter: {tag: {key: scratch, value: ""}}, expiration: {days: 7}}]}
      logging: {loggingEnabled: {targetBucket: example-shop-logs, targetPrefix: ""}}
      replication:
        roleRef: {from: {name: reporter}}
        rules: [{status: Enabled, prefix: "", destination: {bucket: "arn:aws:s3:::example-shop-archive"}}]
      notification:
        lambdaFunctionConfigurations: [{lambdaFunctionARN: "arn:aws:lambda:us-west-2:123456789012:function:index", events: ["s3:ObjectTagging:*"]}]
        queueConfigurations:
          - queueARN: arn:aws:sqs:us-west-2:123456789012:uploads
            events: ["s3:ObjectCreated:*"]
            filter: {key: {filterRules: [{name: suffix, value: .pdf}]}}
        topicConfigurations: [{id: gone, topicARN: "arn:aws:sns:us-west-2:123456789012:gone", events: ["s3:ObjectRemoved:*"]}]
      analytics: [{id: all, storageClassAnalysis: {}}]
      intelligentTiering: [{id: cold, status: Enabled, tierings: [{accessTier: ARCHIVE_ACCESS, days: 90}]}]
      inventory:
        - id: weekly
          isEnabled: false
          includedObjectVersions: Current
          schedule: {frequency: Weekly}
          destination: {s3BucketDestination: {bucket: "arn:aws:s3:::example-shop-logs", format: CSV}}
      metrics: [{id: all}, {id: drafts, filter: {and: {prefix: drafts/, tags: [{key: kind, value: draft}]}}}]
    shows:
      acl: [FULL_CONTROL, READ, READ_ACP, WRITE, WRITE_ACP]
      lifecycle: [{Filter: {Tag: {Key: scratch}}, Expiration: {Days: 7}}]
      logging: {TargetBucket: example-shop-logs}
      replication: {Role: $Role/reporter.status.ackResourceMetadata.arn, Rules: [{Status: Enabled}]}
      notification:
        LambdaFunctionConfigurations: [{Events: ["s3:ObjectTagging:*"]}]
        QueueConfigurations: [{Filter: {Key: {FilterRules: [{Value: .pdf}]}}}]
        TopicConfigurations: [{Id: gone}]
      analytics: [{Id: all}]
      tiering: [{Id: cold}]
      inventory: [{Id: weekly, IsEnabled: false}]
      metrics: [{Id: all}, {Filter: {And: {Prefix: drafts/}}}]
  # Everything goes at once, and the bucket is as a new one.
  - spec:
      {
        accelerate: null, analytics: null, cors: null, encryption: null, grantFullControl: null, grantRead: null,
        grantReadACP: null, grantWrite: null, grantWriteACP: null, intelligentTiering: null, inventory: null,
        lifecycle: null, logging: null, metrics: null, notification: null, ownershipControls: null, policy: null,
        publicAccessBlock: null, replication: null, requestPayment: null, tagging: null, versioning: null, website: null,
      }
    shows:
      accelerate: Suspended
      acl: [FULL_CONTROL]
      analytics: []
      blocks: *blocked
      cors: null
      encryption: {ApplyServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}
      inventory: []
      lifecycle: null
      logging: null
      metrics: []
      notification: {LambdaFunctionConfigurations: [], QueueConfigurations: [], TopicConfigurations: []}
      ownership: BucketOwnerEnforced
      payer: BucketOwner
      policy: null
      replication: null
      tiering: []
      versioning: Suspended
      website: null
  - spec:
      abac: {status: Enabled}
      objectOwnership: ObjectWriter
      versioning: {status: Enabled}
      objectLockEnabledForBucket: true
      objectLockConfiguration: {rule: {defaultRetention: {mode: GOVERNANCE, days: 30}}}
    shows:
      abac: Enabled
      ownership: ObjectWriter
      lock: {ObjectLockEnabled: Enabled, Rule: {DefaultRetention: {Days: 30}}}
  - spec: {abac: null, objectOwnership: null, objectLockConfiguration: null}
    shows:
      abac: Disabled
      ownership: BucketOwnerEnforced
      lock: {ObjectLockEnabled: Enabled, Rule: null}

adopt: {name: example-shop-invoices}
