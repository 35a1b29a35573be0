objects:
  - apiVersion: sqs.services.k8s.aws/v1alpha1
    kind: Queue
    metadata: {name: mapped-orders}
    spec: {queueName: orders}
  - apiVersion: lambda.services.k8s.aws/v1alpha1
    kind: Function
    metadata: {name: previews}
    spec:
      name: previews
      roleRef: {from: {name: thumbnailer}}
      packageType: Image
      code: {imageURI: "123456789012.dkr.ecr.us-west-2.amazonaws.com/previews:1"}

read:
  mapping: {call: get_event_source_mapping, with: {UUID: $status.uuid}}
  tags: {call: list_tags, with: {Resource: $status.ackResourceMetadata.arn}, take: Tags}
tags: tags

created:
  mapping: {State: Enabled, BatchSize: 5, FunctionArn: $Function/thumbnails.status.ackResourceMetadata.arn}

drift:
  - {call: update_event_source_mapping, with: {UUID: $status.uuid, Enabled: false, BatchSize: 1}}

fixed:
  - {eventSourceARN: "arn:aws:sqs:us-west-2:123456789012:other"}

edits:
  - spec:
      enabled: false
      functionRef: {from: {name: previews}}
      batchSize: 20
      maximumBatchingWindowInSeconds: 10
      filterCriteria: {filters: [{pattern: '{"body": {"paid": [true]}}'}]}
      functionResponseTypes: [ReportBatchItemFailures]
      scalingConfig: {maximumConcurrency: 4}
      tags: {team: media, stage: null}
    shows:
      mapping:
        State: Disabled
        FunctionArn: $Function/previews.status.ackResourceMetadata.arn
        BatchSize: 20
        MaximumBatchingWindowInSeconds: 10
        FilterCriteria: {Filters: [{Pattern: {body: {paid: [true]}}}]}
        FunctionResponseTypes: [ReportBatchItemFailures]
        ScalingConfig: {MaximumConcurrency: 4}
  - spec:
      enabled: null
      batchSize: 10
      maximumBatchingWindowInSeconds: null
      filterCriteria: null
      functionResponseTypes: null
      scalingConfig: null
      tags: null
    shows:
      mapping: {State: Enabled, MaximumBatchingWindowInSeconds: 0, FilterCriteria: null, FunctionResponseTypes: [], ScalingConfig: null}

adopt: {uuid: $status.uuid}

variants:
  stream:
    objects:
      - apiVersion: dynamodb.services.k8s.aws/v1alpha1
        kind: Table
        metadata: {name: images}
        spec:
          tableName: images
          billingMode: PAY_PER_REQUEST
          attributeDefinitions: [{attributeName: id, attributeType: S}]
          keySchema: [{attributeName: id, keyType: HASH}]
          streamSpecification: {streamEnabled: true, streamViewType: NEW_IMAGE}
    spec: {eventSourceARN: $Table/images.status.latestStreamARN, startingPosition: LATEST}
    fixed:
      - {startingPosition: TRIM_HORIZON}
    edits:
      - spec:
          bisectBatchOnFunctionError: true
          destinationConfig: {onFailure: {destination: &failed "arn:aws:sqs:us-west-2:123456789012:failed"}}
          maximumRecordAgeInSeconds: 600
          maximumRetryAttempts: 0
          parallelizationFactor: 2
          tumblingWindowInSeconds: 30
        shows:
          mapping:
            BisectBatchOnFunctionError: true
            DestinationConfig: {OnFailure: {Destination: *failed}}
            MaximumRecordAgeInSeconds: 600
            MaximumRetryAttempts: 0
            ParallelizationFactor: 2
            TumblingWindowInSeconds: 30
      - spec:
          bisectBatchOnFunctionError: null
          destinationConfig: null
          maximumRecordAgeInSeconds: null
          maximumRetryAttempts: null
          parallelizationFactor: null
          tumblingWindowInSeconds: null
        shows:
          mapping:
            BisectBatchOnFunctionError: false
            DestinationConfig: {OnFailure: null}
            MaximumRecordAgeInSeconds: -1
            MaximumRetryAttempts: -1
            ParallelizationFactor: 1
            TumblingWindowInSeconds: 0
  kafka:
    spec:
      eventSourceARN: null
      topics: [images]
      startingPosition: LATEST
      selfManagedEventSource: {endpoints: {KAFKA_BOOTSTRAP_SERVERS: ["kafka.example.com:9092"]}}
      selfManagedKafkaEventSourceConfig: {consumerGroupID: thumbnails}
    fixed:
      - {topics: [videos]}
    edits:
      - spec:
          loggingConfig: {systemLogLevel: DEBUG}
          sourceAccessConfigurations: [{type_: BASIC_AUTH, uRI: &secret "arn:aws:secretsmanager:us-west-2:123456789012:secret:kafka-AbCdEf"}]
          selfManagedKafkaEventSourceConfig:
            schemaRegistryConfig: {schemaRegistryURI: "https://schemas.example.com", eventRecordFormat: JSON}
        shows:
          mapping:
            LoggingConfig: {SystemLogLevel: DEBUG}
            SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: *secret}]
            SelfManagedKafkaEventSourceConfig: {SchemaRegistryConfig: {EventRecordFormat: JSON}}
      - spec: {selfManagedKafkaEventSourceConfig: {schemaRegistryConfig: null}}
        shows: {mapping.SelfManagedKafkaEventSourceConfig.SchemaRegistryConfig: null}

untested:
  amazonManagedKafkaEventSourceConfig.schemaRegistryConfig: It needs an MSK cluster. The variant `kafka` edits the same settings of a self-managed one.
