# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: lambda
sdk: "1.169.0"
dependencies: {base64: "0.22", serde_json: "1", sha2: "0.11"}
rename:
  SourceAccessConfiguration.Type: type_
  SourceAccessConfiguration.URI: uRI
# Lambda checks a function's code, key, network and file systems with the caller's rights.
permissions:
  - ec2:DescribeNetworkInterfaces
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVpcs
  - ec2:GetSecurityGroupsForVpc
  - ecr:BatchGetImage
  - ecr:GetDownloadUrlForLayer
  - elasticfilesystem:DescribeMountTargets
  - iam:PassRole
  - kms:CreateGrant
  - kms:Decrypt
  - kms:DescribeKey
  - kms:Encrypt
  - kms:GenerateDataKey
  - s3:GetObject
  - s3:GetObjectVersion

errors:
  notFound: [ResourceNotFoundException]
  missing: [ResourceNotFoundException]
  busy: [ResourceConflictException, ResourceInUseException]
  # A role or a policy that was just made takes a while to be known to Lambda.
  retry:
    - "InvalidParameterValueException: cannot be assumed by Lambda"
    - "InvalidParameterValueException: role does not have permissions"
    - "InvalidParameterValueException: KMS key is invalid for CreateGrant"
    - "InvalidParameterValueException: Cannot access stream"
    - "InvalidParameterValueException: The provided principal was invalid"
  terminal:
    - InvalidParameterValueException
    - CodeVerificationFailedException
    - InvalidCodeSignatureException
    - PreconditionFailedException
    - ValidationException

shared:
  function: &function {ref: {to: Function, value: spec.name}, normalise: function_name}
  none: &none [ResourceNotFoundException]
  package: &package {writeOnly: true, default: ""}
  unused: &unused {option: true, description: Not used. The settings are always those of this object's resource.}
  invocation: &invocation {type: PutFunctionEventInvokeConfigRequest, description: Settings for asynchronous invocation.}
  age: &age {read: invocation.maximumEventAgeInSeconds, default: 21600}
  retries: &retries {read: invocation.maximumRetryAttempts, default: 2}
  onFailure: &onFailure {read: invocation.destinationConfig.onFailure.destination, default: ""}
  onSuccess: &onSuccess {read: invocation.destinationConfig.onSuccess.destination, default: ""}
  invoke: &invoke {fields: [functionEventInvokeConfig], hook: set_invocation}
  provisioning: &provisioning {type: PutProvisionedConcurrencyConfigRequest, description: Execution environments that are kept warm.}
  warm: &warm {read: provisioned.requestedProvisionedConcurrentExecutions}
  provision: &provision
    fields: [provisionedConcurrencyConfig.provisionedConcurrentExecutions]
    set: PutProvisionedConcurrencyConfig
    clear: DeleteProvisionedConcurrencyConfig
  readInvocation: &readInvocation {operation: GetFunctionEventInvokeConfig, whenUsed: true, emptyOn: *none}
  readProvisioned: &readProvisioned
    operation: GetProvisionedConcurrencyConfig
    whenUsed: true
    emptyOn: [ProvisionedConcurrencyConfigNotFoundException, ResourceNotFoundException]

kinds:
  Function:
    description: A Lambda function.
    notes:
      - Any edit of `code` is deployed. With `code.sha256`, the package's SHA-256 in base64, code that somebody else deploys is also noticed and replaced. A new object in S3 under the same key needs a new digest or `s3ObjectVersion`.
      - Lambda takes one update at a time. The configuration goes first and then the code, and the object is not Ready until both have ended. After a failed update it shows Lambda's reason, until another update succeeds.
      - An edit of `architectures` deploys `code` again, because Lambda takes neither without the other.
      - "`publish` makes a first version when the function is created. For later ones, use a Version."
      - Reserved concurrency, the code signing configuration and each setting of `functionEventInvokeConfig` are left alone until the spec sets them.
      - The values of `environment.variables` are kept out of conditions, Events, logs and plans, and `import` leaves the field out. Anybody who can read the object can read them.
      - A delete also deletes the function's versions, aliases and URLs. Its log group stays.
      - Slow updates, code signing and the settings that moto cannot update are tested on Tack's own extensions of moto.
    identity: [{name: name}]
    arn: configuration.functionARN
    create: {operation: CreateFunction}
    read: {operation: GetFunction, items: "."}
    reads:
      reserved: {operation: GetFunctionConcurrency, whenUsed: true}
      invocation: *readInvocation
      # A function from an image cannot be signed.
      signing: {operation: GetFunctionCodeSigningConfig, whenUsed: true, emptyOn: [InvalidParameterValueException]}
    list: {operation: ListFunctions, items: functions, key: functionName}
    spec:
      name: {create: functionName, read: configuration.functionName, normalise: own_name}
      packageType: {read: configuration.packageType, fixed: true, default: Zip, lateInit: true}
      tenancyConfig: {read: configuration.tenancyConfig, fixed: true, locked: true}
      publish: {option: true}
      code: {omit: [s3ObjectStorageMode, sourceKMSKeyARN]}
      code.zipFile: *package
      code.s3Bucket: {writeOnly: true, default: "", ref: {to: s3/Bucket, value: spec.name}}
      code.s3Key: *package
      code.s3ObjectVersion: *package
      code.sha256:
        type: string
        description: The package's SHA-256 in base64, or an image's in hex. The code is deployed whenever Lambda has another.
        read: configuration.codeSha256
        normalise: bare_digest
        notImported: true
      architectures: {read: configuration.architectures, default: [x86_64], lateInit: true}
      role: {read: configuration.role, ref: {to: iam/Role, value: arn}}
      runtime: {read: configuration.runtime}
      handler: {read: configuration.handler}
      description: {read: configuration.description, default: ""}
      timeout: {read: configuration.timeout, default: 3, lateInit: true}
      memorySize: {read: configuration.memorySize, default: 128, lateInit: true}
      kmsKeyARN: {read: configuration.kmsKeyARN, default: "", ref: {to: kms/Key, value: arn}}
      layers: {read: configuration.layers.arn, compare: ordered, default: []}
      fileSystemConfigs: {read: configuration.fileSystemConfigs, default: [], omit: [s3FilesConfig]}
      deadLetterConfig: {read: configuration.deadLetterConfig}
      deadLetterConfig.targetARN: {default: ""}
      durableConfig: {read: configuration.durableConfig, omit: [kmsKeyARN]}
      durableConfig.retentionPeriodInDays: {lateInit: true}
      environment: {read: configuration.environment}
      environment.variables: {default: {}, notImported: true}
      ephemeralStorage: {read: configuration.ephemeralStorage}
      ephemeralStorage.size: {default: 512, lateInit: true}
      imageConfig: {read: configuration.imageConfigResponse.imageConfig}
      imageConfig.command: {compare: ordered, default: []}
      imageConfig.entryPoint: {compare: ordered, default: []}
      imageConfig.workingDirectory: {default: ""}
      loggingConfig: {read: configuration.loggingConfig}
      loggingConfig.logFormat: {default: Text, lateInit: true}
      loggingConfig.logGroup: {default: "", normalise: unless_usual}
      loggingConfig.applicationLogLevel: {default: INFO}
      loggingConfig.systemLogLevel: {default: INFO}
      snapStart: {read: configuration.snapStart}
      snapStart.applyOn: {default: None, lateInit: true}
      tracingConfig: {read: configuration.tracingConfig}
      tracingConfig.mode: {default: PassThrough, lateInit: true}
      vpcConfig: {read: configuration.vpcConfig, omit: [ipv6AllowedForDualStack]}
      vpcConfig.securityGroupIDs: {default: [], ref: {to: ec2/SecurityGroup, value: status.id}}
      vpcConfig.subnetIDs: {default: [], ref: {to: ec2/Subnet, value: status.subnetID}}
      codeSigningConfigARN: {read: signing.codeSigningConfigARN, ref: {to: CodeSigningConfig, value: arn}}
      reservedConcurrentExecutions:
        description: How many executions are reserved for the function, which is also the most that it gets. 0 stops it, and -1 means no reservation.
        read: reserved.reservedConcurrentExecutions
        default: -1
      functionEventInvokeConfig: *invocation
      functionEventInvokeConfig.functionName: *unused
      functionEventInvokeConfig.qualifier: *unused
      functionEventInvokeConfig.maximumEventAgeInSeconds: *age
      functionEventInvokeConfig.maximumRetryAttempts: *retries
      functionEventInvokeConfig.destinationConfig.onFailure.destination: *onFailure
      functionEventInvokeConfig.destinationConfig.onSuccess.destination: *onSuccess
    status:
      codeSHA256: configuration.codeSha256
      codeSize: configuration.codeSize
      imageConfigResponse: configuration.imageConfigResponse
      lastModified: configuration.lastModified
      lastUpdateStatus: configuration.lastUpdateStatus
      lastUpdateStatusReason: configuration.lastUpdateStatusReason
      lastUpdateStatusReasonCode: configuration.lastUpdateStatusReasonCode
      layerStatuses: configuration.layers
      masterARN: configuration.masterARN
      revisionID: configuration.revisionID
      signingJobARN: configuration.signingJobARN
      signingProfileVersionARN: configuration.signingProfileVersionARN
      state: configuration.state
      stateReason: configuration.stateReason
      stateReasonCode: configuration.stateReasonCode
      version: configuration.version
    tags:
      add: {operation: TagResource, input: &functionARN {resource: observed.configuration.functionARN}}
      remove: {operation: UntagResource, input: *functionARN}
    oneAtATime: true
    pollSeconds: 5
    update:
      - {fields: [reservedConcurrentExecutions], set: PutFunctionConcurrency, hook: reserve}
      # Before the code, which it is to check.
      - {fields: [codeSigningConfigARN], set: PutFunctionCodeSigningConfig, clear: DeleteFunctionCodeSigningConfig}
      - fields:
          - role
          - runtime
          - handler
          - description
          - timeout
          - memorySize
          - kmsKeyARN
          - layers
          - fileSystemConfigs
          - deadLetterConfig
          - durableConfig
          - environment
          - ephemeralStorage
          - imageConfig
          - loggingConfig
          - snapStart
          - tracingConfig
          - vpcConfig
        set: UpdateFunctionConfiguration
        hook: configure
      # A package that is known only in part could be another one.
      - {fields: [code, architectures], hook: deploy, after: [code, architectures, codeSigningConfigARN]}
      - *invoke
    state:
      path: phase
      ready: [Active, ActiveNonInvocable, Inactive]
      impaired: [Failed, Deactivated, left by a failed update]
      deleting: [Deleting]
      reason: [configuration.stateReason, configuration.lastUpdateStatusReason]
    delete: {operation: DeleteFunction}
    hooks:
      observe: observe
      provides: {phase: string}
      operations: [UpdateFunctionCode, DeleteFunctionConcurrency, PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig]
    cloudFormation:
      differences:
        - {in: ["s3files:ListMountTargets"], because: The kind has no field for S3 Files.}
        - {in: [spec.code.imageURI, spec.snapStart.applyOn], because: GetFunction returns both.}

  Version:
    description: A published version of a Lambda function.
    notes:
      - It is made from what the function holds at that moment. Give `codeSHA256` to wait for certain code. A version that has gone is never made again, since a new one could hold other code.
      - Lambda publishes nothing if the function has not changed since its last version. That version is not taken. The object says so, and tries again until the function has changed.
      - A version has no tags. If the reply to its create is lost, the object takes the version that is new since then and has its description and digest.
      - "`status.environment` is never filled, since its values may be secret."
      - Numbering, provisioned concurrency and invocation settings are tested on Tack's own extensions of moto.
    identity: [{name: functionName}, {name: version, as: [qualifier]}]
    arn: functionARN
    create: {operation: PublishVersion}
    read: {operation: GetFunctionConfiguration, items: "."}
    reads: {invocation: *readInvocation, provisioned: *readProvisioned}
    list: {operation: ListVersionsByFunction, items: versions, key: version, except: [{version: $LATEST*}]}
    neverRecreate: true
    spec:
      functionName: *function
      codeSHA256: {create: codeSha256, fixed: true, lateInit: true}
      description: {fixed: true, lateInit: true}
      revisionID: {option: true}
      functionEventInvokeConfig: *invocation
      functionEventInvokeConfig.functionName: *unused
      functionEventInvokeConfig.qualifier: *unused
      functionEventInvokeConfig.maximumEventAgeInSeconds: *age
      functionEventInvokeConfig.maximumRetryAttempts: *retries
      functionEventInvokeConfig.destinationConfig.onFailure.destination: *onFailure
      functionEventInvokeConfig.destinationConfig.onSuccess.destination: *onSuccess
      provisionedConcurrencyConfig: *provisioning
      provisionedConcurrencyConfig.functionName: *unused
      provisionedConcurrencyConfig.qualifier: *unused
      provisionedConcurrencyConfig.provisionedConcurrentExecutions: *warm
    status:
      architectures:
      codeSize:
      deadLetterConfig:
      durableConfig: {omit: [kmsKeyARN]}
      environment: {type: EnvironmentResponse, unused: true}
      ephemeralStorage:
      fileSystemConfigs: {omit: [s3FilesConfig]}
      functionARN:
      handler:
      imageConfigResponse:
      kmsKeyARN:
      lastModified:
      lastUpdateStatus:
      lastUpdateStatusReason:
      lastUpdateStatusReasonCode:
      layers:
      masterARN:
      memorySize:
      packageType:
      qualifier: version
      role:
      runtime:
      signingJobARN:
      signingProfileVersionARN:
      snapStart:
      state:
      stateReason:
      stateReasonCode:
      tenancyConfig:
      timeout:
      tracingConfig:
      version:
      vpcConfig:
    update: [*invoke, *provision]
    state:
      path: state
      ready: [Active, Inactive]
      impaired: [Deactivated]
      impairedIf: [{provisioned.status: [IN_PROGRESS, FAILED]}]
      failed: [Failed]
      deleting: [Deleting]
      reason: [stateReason, provisioned.statusReason]
    delete: {operation: DeleteFunction, hook: delete}
    hooks:
      lookalikes: lookalikes
      observe: observe
      operations: [ListVersionsByFunction, PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig]
    cloudFormation:
      differences:
        - in: [spec.provisionedConcurrencyConfig.provisionedConcurrentExecutions]
          because: PutProvisionedConcurrencyConfig takes a version that exists.

  Alias:
    description: A name for a version of a Lambda function.
    notes:
      - Other tools add statements to an alias's policy, so only those that Tack added are removed. Adoption and `import` leave `permissions` out.
      - Lambda cannot change a statement. So that callers keep their access, the new one is first added as `tack-next-<statementID>`, which goes once it is in place. A permission's `revisionID` is not used.
      - Provisioned concurrency and each setting of `functionEventInvokeConfig` are left alone until the spec sets them. The object is not Ready until that concurrency is.
      - An alias has no tags. One that exists already is never changed, unless it is adopted.
      - An alias's policy, provisioned concurrency and invocation settings are tested on Tack's own extensions of moto.
    identity: [{name: functionName}, {name: name, as: [qualifier]}]
    create: {operation: CreateAlias}
    read: {operation: GetAlias, items: "."}
    reads:
      invocation: *readInvocation
      provisioned: *readProvisioned
      access: {operation: GetPolicy, whenUsed: true, emptyOn: *none}
    list: {operation: ListAliases, items: aliases, key: name}
    spec:
      functionName: *function
      name: {locked: true}
      functionVersion:
      description: {default: ""}
      routingConfig:
      routingConfig.additionalVersionWeights: {default: {}}
      permissions:
        type: list of AddPermissionRequest
        description: Statements of the alias's policy. Each needs a `statementID`.
        omit: [functionName, qualifier, invokedViaFunctionURL]
        read: statements
        key: [statementID]
        compare: exact
        default: []
        shared: true
        notImported: true
        normalise: as_stored
      functionEventInvokeConfig: *invocation
      functionEventInvokeConfig.functionName: *unused
      functionEventInvokeConfig.qualifier: *unused
      functionEventInvokeConfig.maximumEventAgeInSeconds: *age
      functionEventInvokeConfig.maximumRetryAttempts: *retries
      functionEventInvokeConfig.destinationConfig.onFailure.destination: *onFailure
      functionEventInvokeConfig.destinationConfig.onSuccess.destination: *onSuccess
      provisionedConcurrencyConfig: *provisioning
      provisionedConcurrencyConfig.functionName: *unused
      provisionedConcurrencyConfig.qualifier: *unused
      provisionedConcurrencyConfig.provisionedConcurrentExecutions: *warm
    status: {revisionID}
    update:
      - {fields: [functionVersion, description, routingConfig], set: UpdateAlias}
      - {fields: [permissions], hook: change_permissions, needs: [access]}
      - *invoke
      - *provision
    state: {path: provisioned.status, ready: ["", READY], impaired: [IN_PROGRESS, FAILED], reason: [provisioned.statusReason]}
    delete: {operation: DeleteAlias}
    hooks:
      observe: observe
      provides: {statements: list of AddPermissionRequest}
      operations: [AddPermission, RemovePermission, PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig]
    cloudFormation:
      differences:
        - {in: ["codedeploy:*"], because: Tack moves an alias itself. CloudFormation can hand that to CodeDeploy.}

  FunctionURLConfig:
    description: The HTTPS endpoint of a Lambda function or alias.
    notes:
      - A URL has no tags. One that exists already is never changed, unless it is adopted. One that is made again has another address.
      - Callers also need a permission, even with `authType` `NONE`. This kind adds none.
      - The URLs of aliases, and the removal of `cors`, are tested on Tack's own extensions of moto.
    identity: [{name: functionName}, {name: qualifier}]
    uniqueID: functionURL
    create: {operation: CreateFunctionUrlConfig}
    read: {operation: GetFunctionUrlConfig, items: "."}
    spec:
      functionName: *function
      qualifier: {default: ""}
      authType:
      cors:
      cors.allowCredentials: {default: false}
      cors.allowHeaders: &names {compare: ignoreCase, default: []}
      cors.allowMethods: *names
      cors.allowOrigins: {default: []}
      cors.exposeHeaders: *names
      cors.maxAge: {default: 0}
    status: {functionURL, functionARN, creationTime}
    update:
      - {fields: [authType, cors], set: UpdateFunctionUrlConfig, hook: with_whole_cors}
    delete: {operation: DeleteFunctionUrlConfig}
    hooks: {list: list, operations: [ListFunctions, ListFunctionUrlConfigs]}

  EventSourceMapping:
    description: Has Lambda read a queue or a stream, and invoke a function with what it finds.
    notes:
      - Only the owner tag finds a mapping whose create was not answered, so each create first reads every mapping of the region.
      - While `enabled` is unset, a mapping that somebody disables stays so.
      - Slow states, the refusal of a second mapping of one source and function, and Kafka sources are tested on Tack's own extensions of moto.
    identity: [{name: uuid}]
    create: {operation: CreateEventSourceMapping}
    read: {operation: GetEventSourceMapping, items: "."}
    reads:
      tags: {operation: ListTags, input: &mappingARN {resource: observed.eventSourceMappingARN}, items: tags, emptyOn: *none}
    list: {operation: ListEventSourceMappings, items: eventSourceMappings, key: uuid}
    findByOwnerTag: scan
    spec:
      functionName: {read: functionARN, ref: {to: Function, value: spec.name}, normalise: function_name}
      enabled: {read: isEnabled, default: true}
      eventSourceARN: {fixed: true, ref: {to: kafka/Cluster, value: arn}}
      queues: {fixed: true, ref: {to: mq/Broker, value: status.brokerID}}
      topics: {fixed: true}
      selfManagedEventSource: {fixed: true}
      startingPosition: {fixed: true}
      startingPositionTimestamp: {fixed: true}
      batchSize: {lateInit: true}
      bisectBatchOnFunctionError: {default: false}
      destinationConfig: {default: {onFailure: {}}}
      filterCriteria: {default: {}}
      filterCriteria.filters.pattern: {compare: document}
      functionResponseTypes: {default: []}
      loggingConfig: {lateInit: true}
      maximumBatchingWindowInSeconds: {default: 0}
      maximumRecordAgeInSeconds: {default: -1}
      maximumRetryAttempts: {default: -1}
      parallelizationFactor: {default: 1}
      scalingConfig: {default: {}}
      sourceAccessConfigurations:
      tumblingWindowInSeconds: {default: 0}
      amazonManagedKafkaEventSourceConfig:
      amazonManagedKafkaEventSourceConfig.consumerGroupID: &group {fixed: true, lateInit: true}
      amazonManagedKafkaEventSourceConfig.schemaRegistryConfig: &registry {compare: exact, default: {}}
      amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfigs.uri: &secret {ref: {to: secretsmanager/Secret, value: arn}}
      selfManagedKafkaEventSourceConfig: {omit: [consumptionMode]}
      selfManagedKafkaEventSourceConfig.consumerGroupID: *group
      selfManagedKafkaEventSourceConfig.schemaRegistryConfig: *registry
      selfManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfigs.uri: *secret
    status:
      functionARN:
      lastModified: {volatile: true}
      lastProcessingResult: {volatile: true}
      state:
      stateTransitionReason:
      uuid:
    tags:
      add: {operation: TagResource, input: *mappingARN}
      remove: {operation: UntagResource, input: *mappingARN}
    update:
      # On its own, so that a setting that Lambda refuses does not keep a mapping from being stopped.
      - {fields: [enabled], set: UpdateEventSourceMapping, direction: down}
      - fields:
          - functionName
          - batchSize
          - bisectBatchOnFunctionError
          - destinationConfig
          - filterCriteria
          - functionResponseTypes
          - loggingConfig
          - maximumBatchingWindowInSeconds
          - maximumRecordAgeInSeconds
          - maximumRetryAttempts
          - parallelizationFactor
          - scalingConfig
          - sourceAccessConfigurations
          - tumblingWindowInSeconds
          - amazonManagedKafkaEventSourceConfig
          - selfManagedKafkaEventSourceConfig
        set: UpdateEventSourceMapping
      # Last, since a filter that came too late would have let events through, or dropped them.
      - {fields: [enabled], set: UpdateEventSourceMapping, direction: up, after: [functionName, filterCriteria]}
    oneAtATime: true
    state: {path: state, ready: [Enabled, Disabled], deleting: [Deleting], reason: [stateTransitionReason]}
    delete: {operation: DeleteEventSourceMapping}
    hooks: {observe: observe, provides: {isEnabled: boolean}}
    cloudFormation:
      differences:
        - {in: [spec.queues, spec.topics], because: UpdateEventSourceMapping has no member for them.}
        - in: [spec.amazonManagedKafkaEventSourceConfig.consumerGroupID, spec.selfManagedKafkaEventSourceConfig.consumerGroupID]
          because: AWS's model says that a consumer group ID cannot be updated.

  LayerVersion:
    description: One version of a Lambda layer.
    notes:
      - A version cannot be changed. For new content, add another object with the same `layerName`. A delete removes only the object's own version.
      - A version has no tags. If the reply to its create is lost, the object takes the version that is new since then and fits its spec. Content from S3 cannot be compared.
      - To adopt one, give `layerName` and the version's `arn`.
    identity: [{name: layerName}, {name: arn, created: layerVersionARN}]
    create: {operation: PublishLayerVersion}
    read: {operation: ListLayerVersions, items: layerVersions}
    spec:
      layerName: {normalise: layer_name}
      content: {writeOnly: true, fixed: true, omit: [s3ObjectStorageMode]}
      compatibleArchitectures: {fixed: true}
      compatibleRuntimes: {fixed: true}
      description: {fixed: true}
      licenseInfo: {fixed: true}
    status:
      createdDate:
      layerARN: {description: "The layer's ARN, without a version."}
      versionNumber: version
    delete: {operation: DeleteLayerVersion, input: {versionNumber: observed.version}, hook: delete}
    hooks:
      lookalikes: lookalikes
      list: list
      observe: observe
      provides: {layerARN: string}
      operations: [ListLayers, ListLayerVersions, GetLayerVersion]

  CodeSigningConfig:
    description: Says whose signature the code of a Lambda function must have.
    notes:
      - Only the owner tag finds a configuration whose create was not answered, so each create first reads every one of the region.
      - A delete waits while a function uses the configuration.
      - moto lacks this kind, so all its tests rest on Tack's own emulation.
    identity: [{name: arn, created: codeSigningConfig.codeSigningConfigARN}]
    create: {operation: CreateCodeSigningConfig}
    read: {operation: GetCodeSigningConfig}
    reads:
      tags: {operation: ListTags, input: {resource: id}, items: tags, emptyOn: *none}
    list: {operation: ListCodeSigningConfigs, items: codeSigningConfigs, key: codeSigningConfigARN}
    findByOwnerTag: scan
    spec:
      description: {default: ""}
      allowedPublishers:
      codeSigningPolicies: {default: {untrustedArtifactOnDeployment: Warn}, lateInit: true}
    status: {codeSigningConfigID, lastModified}
    tags:
      add: {operation: TagResource, input: {resource: id}}
      remove: {operation: UntagResource, input: {resource: id}}
    update:
      - {fields: [description, allowedPublishers, codeSigningPolicies], set: UpdateCodeSigningConfig}
    delete: {operation: DeleteCodeSigningConfig}
