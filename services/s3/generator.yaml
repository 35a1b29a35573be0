# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: s3
sdk: 1.168.0
clientHook: configure
rename: {InventoryEncryption.SSEKMS: sseKMS, Grantee.Type: type_, Grantee.URI: uRI, BucketInfo.Type: type, LocationInfo.Type: type}
# S3 asks for these when a create carries tags or Object Lock, and when replication names a role.
permissions: [iam:PassRole, s3:TagResource]
actions:
  DeleteBucketAnalyticsConfiguration: s3:PutAnalyticsConfiguration
  DeleteBucketCors: s3:PutBucketCORS
  DeleteBucketIntelligentTieringConfiguration: s3:PutIntelligentTieringConfiguration
  DeleteBucketInventoryConfiguration: s3:PutInventoryConfiguration
  DeleteBucketLifecycle: s3:PutLifecycleConfiguration
  DeleteBucketMetricsConfiguration: s3:PutMetricsConfiguration
  DeleteBucketReplication: s3:PutReplicationConfiguration
  GetBucketAccelerateConfiguration: s3:GetAccelerateConfiguration
  GetBucketCors: s3:GetBucketCORS
  GetBucketEncryption: s3:GetEncryptionConfiguration
  GetBucketLifecycleConfiguration: s3:GetLifecycleConfiguration
  GetBucketNotificationConfiguration: s3:GetBucketNotification
  GetBucketReplication: s3:GetReplicationConfiguration
  GetObjectLockConfiguration: s3:GetBucketObjectLockConfiguration
  GetPublicAccessBlock: s3:GetBucketPublicAccessBlock
  ListBucketAnalyticsConfigurations: s3:GetAnalyticsConfiguration
  ListBucketIntelligentTieringConfigurations: s3:GetIntelligentTieringConfiguration
  ListBucketInventoryConfigurations: s3:GetInventoryConfiguration
  ListBucketMetricsConfigurations: s3:GetMetricsConfiguration
  ListBuckets: s3:ListAllMyBuckets
  PutBucketAccelerateConfiguration: s3:PutAccelerateConfiguration
  PutBucketAnalyticsConfiguration: s3:PutAnalyticsConfiguration
  PutBucketCors: s3:PutBucketCORS
  PutBucketEncryption: s3:PutEncryptionConfiguration
  PutBucketIntelligentTieringConfiguration: s3:PutIntelligentTieringConfiguration
  PutBucketInventoryConfiguration: s3:PutInventoryConfiguration
  PutBucketLifecycleConfiguration: s3:PutLifecycleConfiguration
  PutBucketMetricsConfiguration: s3:PutMetricsConfiguration
  PutBucketNotificationConfiguration: s3:PutBucketNotification
  PutBucketReplication: s3:PutReplicationConfiguration
  PutObjectLockConfiguration: s3:PutBucketObjectLockConfiguration
  PutPublicAccessBlock: s3:PutBucketPublicAccessBlock

errors:
  notFound: [NoSuchBucket]
  missing: [NoSuchConfiguration]
  busy: [BucketNotEmpty, OperationAborted]
  # A principal, a queue's policy or a replica's bucket may be on its way.
  retry:
    - "MalformedPolicy: Invalid principal"
    - "InvalidArgument: Unable to validate the following destination"
    - "InvalidRequest: Destination bucket must"
  terminal:
    - AccessControlListNotSupported
    - BucketAlreadyExists
    - BucketAlreadyOwnedByYou
    - IllegalLocationConstraintException
    - InvalidArgument
    - InvalidBucket*
    - InvalidLocationConstraint
    - InvalidRequest
    - InvalidTag
    - Malformed*
    - "*NamespaceHeader"

shared:
  exact: &exact {compare: exact}
  filled: &filled {compare: filled}
  verbatim: &verbatim {compare: verbatim}
  byID: &byID {compare: exact, key: [id]}
  grant: &grant {notAtCreate: true}

kinds:
  Bucket:
    description: A general purpose S3 bucket, with its settings.
    notes:
      - A bucket is never emptied, even with `delete-data`. Until its objects and their versions are gone, the condition says `BucketNotEmpty`, and every setting stays.
      - A setting is neither read nor written until the spec has it. Removing it gives what a new bucket has, which for `versioning` is `Suspended`. Object Lock cannot be turned off.
      - A switch that `publicAccessBlock` leaves out stays as it is, which on a new bucket is on. So does a list that `notification` leaves out.
      - What the spec has no field for survives an edit of its setting. That is delivery to EventBridge, blocked encryption types, the key format of access logs, and the smallest size for transitions.
      - The bucket is made in the object's region. Choose that with annotation `services.k8s.aws/region`; a `locationConstraint` may only repeat it.
      - "`BucketAlreadyExists` means that another account has the name, and `BucketAlreadyOwnedByYou` that this account has it in another region. Deleting the object leaves that bucket alone."
      - "`acl` or the `grant` fields give the whole ACL, so any other grant is removed. An ACL other than `private` needs an `objectOwnership` that allows it. `ownershipControls` takes the place of `objectOwnership`."
      - S3 replaces all tags at once, so Tack sends those of others back. One that is added between that read and the write is lost, since S3 has no conditional write. If another tool drops the owner tag, Tack restores it, unless S3 has also moved the bucket's creation date, as some edits do. The bucket could then be a stranger's, and waits for `take-ownership`.
      - While `abac` is `Enabled`, S3 takes tags only through S3 Control, which Tack does not call. An edit of tags, or the first owner tag of an existing bucket, then fails visibly.
      - Directory buckets are refused, since their tags need S3 Control too.
      - In Tack's tests, moto holds only buckets, tags and objects. Every setting, ACLs and the rules on regions are Tack's own extensions, in `tests/emulator/s3`.
    identity: [{name: name}]
    arn: arn
    create: {operation: CreateBucket, hook: locate}
    # Only the account's own buckets are listed, whatever another's policy lets us read.
    read: {operation: ListBuckets, input: {prefix: id}, items: buckets}
    list: {operation: ListBuckets, items: buckets, key: name}
    lagSeconds: 60
    reads:
      # The last two are the answers about a bucket in another region, which `state` reports.
      tags: {operation: GetBucketTagging, emptyOn: [NoSuchTagSet, PermanentRedirect, IllegalLocationConstraintException]}
      abac: {operation: GetBucketAbac, whenUsed: true, emptyOn: &unoffered [MethodNotAllowed, UnsupportedArgument]}
      accelerate: {operation: GetBucketAccelerateConfiguration, whenUsed: true, emptyOn: *unoffered}
      accessList: {operation: GetBucketAcl, whenUsed: true}
      analytics: {operation: ListBucketAnalyticsConfigurations, whenUsed: true, items: analyticsConfigurationList}
      blocks: {operation: GetPublicAccessBlock, whenUsed: true, emptyOn: [NoSuchPublicAccessBlockConfiguration]}
      cors: {operation: GetBucketCors, whenUsed: true, items: ., emptyOn: [NoSuchCORSConfiguration]}
      encryption: {operation: GetBucketEncryption, whenUsed: true, emptyOn: [ServerSideEncryptionConfigurationNotFoundError]}
      intelligentTiering:
        {operation: ListBucketIntelligentTieringConfigurations, whenUsed: true, items: intelligentTieringConfigurationList}
      inventory: {operation: ListBucketInventoryConfigurations, whenUsed: true, items: inventoryConfigurationList}
      lifecycle: {operation: GetBucketLifecycleConfiguration, whenUsed: true, emptyOn: [NoSuchLifecycleConfiguration]}
      logging: {operation: GetBucketLogging, whenUsed: true, items: .}
      metrics: {operation: ListBucketMetricsConfigurations, whenUsed: true, items: metricsConfigurationList}
      notification: {operation: GetBucketNotificationConfiguration, whenUsed: true}
      objectLockConfiguration:
        {operation: GetObjectLockConfiguration, whenUsed: true, emptyOn: [ObjectLockConfigurationNotFoundError]}
      ownership: {operation: GetBucketOwnershipControls, whenUsed: true, emptyOn: [OwnershipControlsNotFoundError]}
      policy: {operation: GetBucketPolicy, whenUsed: true, emptyOn: [NoSuchBucketPolicy]}
      replication: {operation: GetBucketReplication, whenUsed: true, emptyOn: [ReplicationConfigurationNotFoundError]}
      requestPayment: {operation: GetBucketRequestPayment, whenUsed: true}
      versioning: {operation: GetBucketVersioning, whenUsed: true}
      website: {operation: GetBucketWebsite, whenUsed: true, emptyOn: [NoSuchWebsiteConfiguration]}
    state: {path: whereabouts, ready: [here], ended: ["in region *"]}
    spec:
      name: {create: bucket, read: name, locked: true}
      namespace: {create: bucketNamespace, writeOnly: true, fixed: true, locked: true}
      createBucketConfiguration: {fixed: true, omit: [tags]}
      createBucketConfiguration.bucket: {writeOnly: true}
      createBucketConfiguration.location: {writeOnly: true}
      createBucketConfiguration.locationConstraint: {read: region, notImported: true, normalise: region_name}

      abac: {type: AbacStatus, description: Whether the bucket's tags count in access decisions.}
      abac.status: {default: Disabled}
      accelerate: {type: AccelerateConfiguration, description: Transfer Acceleration.}
      accelerate.status: {default: Suspended}
      acl: {type: string, notAtCreate: true, default: private, description: "A canned ACL, such as `private` or `public-read`."}
      grantFullControl: {<<: *grant, description: 'Who has every permission on the bucket, as in `id="…", uri="…"`.'}
      grantRead: {<<: *grant, description: Who may list the bucket's objects.}
      grantReadACP: {<<: *grant, description: Who may read the bucket's ACL.}
      grantWrite: {<<: *grant, description: Who may create objects in the bucket.}
      grantWriteACP: {<<: *grant, description: Who may write the bucket's ACL.}
      analytics: {<<: *byID, description: Analyses of storage classes.}
      analytics.filter.tag.value: *verbatim
      analytics.filter.and.tags.value: *verbatim
      cors: {type: CORSConfiguration, description: Which other origins may use the bucket from a browser.}
      cors.corsRules: *exact
      encryption:
        <<: *exact
        omit: [rules.blockedEncryptionTypes]
        default: {rules: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]}
        normalise: plain_encryption
      intelligentTiering: {<<: *byID, description: When Intelligent-Tiering archives objects.}
      intelligentTiering.filter.tag.value: *verbatim
      intelligentTiering.filter.and.tags.value: *verbatim
      inventory: {<<: *byID, omit: [destination.s3BucketDestination.encryption.sses3], description: Inventory reports.}
      lifecycle: {type: BucketLifecycleConfiguration, description: When objects expire or change their storage class.}
      lifecycle.rules: {<<: *byID, normalise: plain_lifecycle}
      lifecycle.rules.filter.tag.value: *verbatim
      lifecycle.rules.filter.and.tags.value: *verbatim
      lifecycle.rules.id: *filled
      logging: {<<: *exact, type: BucketLoggingStatus, omit: [loggingEnabled.targetObjectKeyFormat], description: Access logs.}
      logging.loggingEnabled.targetGrants.grantee.displayName: *filled
      metrics: {<<: *byID, description: Request metrics in CloudWatch.}
      metrics.filter.tag.value: *verbatim
      metrics.filter.and.tags.value: *verbatim
      notification: {omit: [eventBridgeConfiguration], description: Where the bucket's events go.}
      notification.lambdaFunctionConfigurations: *byID
      notification.lambdaFunctionConfigurations.id: *filled
      notification.lambdaFunctionConfigurations.filter.key.filterRules.name: {compare: lowerCase}
      notification.queueConfigurations: *byID
      notification.queueConfigurations.id: *filled
      notification.queueConfigurations.filter.key.filterRules.name: {compare: lowerCase}
      notification.topicConfigurations: *byID
      notification.topicConfigurations.id: *filled
      notification.topicConfigurations.filter.key.filterRules.name: {compare: lowerCase}
      objectLockConfiguration: {<<: *exact, omit: [objectLockEnabled], description: How long new objects are locked by default.}
      objectLockEnabledForBucket: {read: objectLockConfiguration.objectLockEnabled, trueIf: [Enabled]}
      objectOwnership: {writeOnly: true}
      ownershipControls: {default: {rules: [{objectOwnership: BucketOwnerEnforced}]}, description: "Who owns new objects, and whether ACLs count."}
      policy: {read: policy.policy, compare: policy}
      publicAccessBlock: {description: Which kinds of public access are blocked.}
      publicAccessBlock.blockPublicACLs: {default: true}
      publicAccessBlock.blockPublicPolicy: {default: true}
      publicAccessBlock.ignorePublicACLs: {default: true}
      publicAccessBlock.restrictPublicBuckets: {default: true}
      replication: *exact
      replication.role: {ref: {to: iam/Role, value: arn}}
      replication.rules.id: *filled
      replication.rules.filter.tag.value: *verbatim
      replication.rules.filter.and.tags.value: *verbatim
      replication.rules.priority: *filled
      replication.rules.destination.encryptionConfiguration.useSourceMultiRegionKey: *filled
      replication.rules.deleteMarkerReplication: *filled
      replication.rules.destination.metrics.eventThreshold: *filled
      requestPayment: {type: RequestPaymentConfiguration, description: Who pays for requests and downloads.}
      requestPayment.payer: {default: BucketOwner}
      versioning: {type: VersioningConfiguration, omit: [mfaDelete], description: Whether old versions of objects are kept.}
      versioning.status: {default: Suspended}
      website: {<<: *exact, type: WebsiteConfiguration, description: How the bucket is served as a website.}
      website.routingRules: {compare: ordered}
      website.routingRules.redirect.replaceKeyPrefixWith: *verbatim
    status:
      location: {description: "The bucket's location, as CreateBucket gives it."}
    tags: {add: PutBucketTagging, create: createBucketConfiguration.tags}
    # What protects the bucket comes first, and a setting is turned on before those that need it, and off after them.
    update:
      - {fields: [encryption], set: PutBucketEncryption, members: {encryption: serverSideEncryptionConfiguration}, hook: keep_blocked_types}
      - fields: [publicAccessBlock]
        set: PutPublicAccessBlock
        members:
          publicAccessBlock.blockPublicACLs: publicAccessBlockConfiguration.blockPublicACLs
          publicAccessBlock.blockPublicPolicy: publicAccessBlockConfiguration.blockPublicPolicy
          publicAccessBlock.ignorePublicACLs: publicAccessBlockConfiguration.ignorePublicACLs
          publicAccessBlock.restrictPublicBuckets: publicAccessBlockConfiguration.restrictPublicBuckets
        carry: [publicAccessBlock]
        needs: [blocks]
      - {fields: [ownershipControls, objectOwnership], set: PutBucketOwnershipControls, hook: allow_acls, needs: [ownership]}
      - fields: [acl, grantFullControl, grantRead, grantReadACP, grantWrite, grantWriteACP]
        omitToClear: [grantFullControl, grantRead, grantReadACP, grantWrite, grantWriteACP]
        set: PutBucketAcl
        hook: set_acl
        needs: [accessList]
      - {fields: [ownershipControls, objectOwnership], set: PutBucketOwnershipControls, hook: forbid_acls}
      - {fields: [policy], set: PutBucketPolicy, clear: DeleteBucketPolicy}
      - fields: [versioning.status]
        set: PutBucketVersioning
        members: &versioning {versioning.status: versioningConfiguration.status}
        hook: enable_versioning
      - fields: [objectLockEnabledForBucket, objectLockConfiguration]
        omitToClear: [objectLockConfiguration]
        set: PutObjectLockConfiguration
        hook: set_lock
        needs: [versioning]
      - fields: [replication]
        set: PutBucketReplication
        members: {replication: replicationConfiguration}
        clear: DeleteBucketReplication
        hook: replicate_all
      - {fields: [versioning.status], set: PutBucketVersioning, members: *versioning, hook: suspend_versioning}
      - fields: [lifecycle.rules]
        set: PutBucketLifecycleConfiguration
        members: {lifecycle.rules: lifecycleConfiguration.rules}
        clear: DeleteBucketLifecycle
        hook: keep_minimum_size
      - {fields: [logging], omitToClear: [logging], set: PutBucketLogging, members: {logging: bucketLoggingStatus}, hook: keep_key_format}
      - fields: [notification]
        set: PutBucketNotificationConfiguration
        members:
          notification.lambdaFunctionConfigurations: notificationConfiguration.lambdaFunctionConfigurations
          notification.queueConfigurations: notificationConfiguration.queueConfigurations
          notification.topicConfigurations: notificationConfiguration.topicConfigurations
        carry: [notification]
        omitToClear: [notification]
        hook: keep_event_bridge
      - {fields: [cors.corsRules], set: PutBucketCors, members: {cors.corsRules: corsConfiguration.corsRules}, clear: DeleteBucketCors}
      - {fields: [website], set: PutBucketWebsite, members: {website: websiteConfiguration}, clear: DeleteBucketWebsite}
      - {fields: [accelerate.status], set: PutBucketAccelerateConfiguration, members: {accelerate.status: accelerateConfiguration.status}}
      - {fields: [requestPayment.payer], set: PutBucketRequestPayment, members: {requestPayment.payer: requestPaymentConfiguration.payer}}
      - fields: [analytics]
        add: {operation: PutBucketAnalyticsConfiguration, input: {id: item.id, analyticsConfiguration: item}}
        remove: DeleteBucketAnalyticsConfiguration
      - fields: [intelligentTiering]
        add: {operation: PutBucketIntelligentTieringConfiguration, input: {id: item.id, intelligentTieringConfiguration: item}}
        remove: DeleteBucketIntelligentTieringConfiguration
      - fields: [inventory]
        add: {operation: PutBucketInventoryConfiguration, input: {id: item.id, inventoryConfiguration: item}}
        remove: DeleteBucketInventoryConfiguration
      - fields: [metrics]
        add: {operation: PutBucketMetricsConfiguration, input: {id: item.id, metricsConfiguration: item}}
        remove: DeleteBucketMetricsConfiguration
      - {fields: [abac.status], set: PutBucketAbac, members: {abac.status: abacStatus.status}}
    delete: {operation: DeleteBucket}
    hooks:
      adjust: imply
      observe: derive
      provides:
        arn: string
        location: string
        region: string
        whereabouts: string
        acl: string
        grantFullControl: string
        grantRead: string
        grantReadACP: string
        grantWrite: string
        grantWriteACP: string
        ownershipControls: OwnershipControls
        publicAccessBlock: PublicAccessBlockConfiguration
    cloudFormation:
      differences:
        - {in: ["s3tables:*"], because: "They are for metadata tables, which a Bucket has no field for."}
