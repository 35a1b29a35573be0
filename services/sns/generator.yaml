# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: sns
sdk: 1.128.0
permissions: [iam:GetRole, iam:PassRole]

errors:
  notFound: [NotFound]
  # A role that was just created takes a while to be known to SNS.
  retry: ["InvalidParameter: is not a valid role"]
  terminal: [InvalidParameter, ParameterValueInvalid]

shared:
  role: &role {default: "", ref: iam/Role}
  off: &off {default: "false", omitDefault: true, compare: ignoreCase}
  arn: &arn {name: ARN, path: status.ackResourceMetadata.arn, wide: true}

kinds:
  Topic:
    description: An SNS topic.
    notes:
      - A topic always has a policy, so removing `policy` puts back the one that SNS gives a new topic.
      - Deleting a topic deletes its subscriptions, also those that were made outside the cluster.
    identity:
      - {name: arn, as: [topicARN, resourceARN], created: topicARN, arn: {resource: [spec.name]}}
    create: {operation: CreateTopic}
    read: {operation: GetTopicAttributes}
    reads:
      tags: {operation: ListTagsForResource}
      protection: {operation: GetDataProtectionPolicy, whenUsed: true, emptyOn: [InvalidParameter]}
    arn: attributes.TopicArn
    list: {operation: ListTopics, key: topicARN}
    spec:
      name: {read: attributes.TopicArn, via: lastSegment, fixed: true, locked: true}
      contentBasedDeduplication: {attribute: ContentBasedDeduplication, <<: *off}
      dataProtectionPolicy: {read: protection.dataProtectionPolicy, compare: document, default: ""}
      deliveryPolicy: {attribute: DeliveryPolicy, compare: looseDocument, default: ""}
      displayName: {attribute: DisplayName, default: ""}
      fifoThroughputScope: {attribute: FifoThroughputScope, default: Topic, neverCleared: true}
      fifoTopic: {attribute: FifoTopic, <<: *off, fixed: true}
      kmsMasterKeyID: {attribute: KmsMasterKeyId, default: "", ref: {to: kms/Key, value: arn}}
      policy: {attribute: Policy, compare: policy, ref: {to: iam/Policy, value: spec.policyDocument}}
      signatureVersion: {attribute: SignatureVersion, default: "1"}
      tracingConfig: {attribute: TracingConfig, default: PassThrough}
      applicationFailureFeedbackRoleARN: {attribute: ApplicationFailureFeedbackRoleArn, <<: *role}
      applicationSuccessFeedbackRoleARN: {attribute: ApplicationSuccessFeedbackRoleArn, <<: *role}
      applicationSuccessFeedbackSampleRate: {attribute: ApplicationSuccessFeedbackSampleRate, default: "0"}
      firehoseFailureFeedbackRoleARN: {attribute: FirehoseFailureFeedbackRoleArn, <<: *role}
      firehoseSuccessFeedbackRoleARN: {attribute: FirehoseSuccessFeedbackRoleArn, <<: *role}
      firehoseSuccessFeedbackSampleRate: {attribute: FirehoseSuccessFeedbackSampleRate, default: "0"}
      httpFailureFeedbackRoleARN: {attribute: HTTPFailureFeedbackRoleArn, <<: *role}
      httpSuccessFeedbackRoleARN: {attribute: HTTPSuccessFeedbackRoleArn, <<: *role}
      httpSuccessFeedbackSampleRate: {attribute: HTTPSuccessFeedbackSampleRate, default: "0"}
      lambdaFailureFeedbackRoleARN: {attribute: LambdaFailureFeedbackRoleArn, <<: *role}
      lambdaSuccessFeedbackRoleARN: {attribute: LambdaSuccessFeedbackRoleArn, <<: *role}
      lambdaSuccessFeedbackSampleRate: {attribute: LambdaSuccessFeedbackSampleRate, default: "0"}
      sqsFailureFeedbackRoleARN: {attribute: SQSFailureFeedbackRoleArn, <<: *role}
      sqsSuccessFeedbackRoleARN: {attribute: SQSSuccessFeedbackRoleArn, <<: *role}
      sqsSuccessFeedbackSampleRate: {attribute: SQSSuccessFeedbackSampleRate, default: "0"}
    status:
      effectiveDeliveryPolicy: attributes.EffectiveDeliveryPolicy
      owner: attributes.Owner
      topicARN: attributes.TopicArn
    columns: [*arn, {name: DISPLAYNAME, path: spec.displayName}]
    tags: {add: TagResource, remove: UntagResource}
    update:
      - {fields: [dataProtectionPolicy], set: PutDataProtectionPolicy}
      - fields: [policy]
        set: &policy {operation: SetTopicAttributes, input: {attributeName: {value: Policy}}}
        members: {policy: attributeValue}
        clear: *policy
        hook: restore_default_policy
      - set: SetTopicAttributes
        each: true
        fields:
          - contentBasedDeduplication
          - deliveryPolicy
          - displayName
          - fifoThroughputScope
          - kmsMasterKeyID
          - signatureVersion
          - tracingConfig
          - applicationFailureFeedbackRoleARN
          - applicationSuccessFeedbackRoleARN
          - applicationSuccessFeedbackSampleRate
          - firehoseFailureFeedbackRoleARN
          - firehoseSuccessFeedbackRoleARN
          - firehoseSuccessFeedbackSampleRate
          - httpFailureFeedbackRoleARN
          - httpSuccessFeedbackRoleARN
          - httpSuccessFeedbackSampleRate
          - lambdaFailureFeedbackRoleARN
          - lambdaSuccessFeedbackRoleARN
          - lambdaSuccessFeedbackSampleRate
          - sqsFailureFeedbackRoleARN
          - sqsSuccessFeedbackRoleARN
          - sqsSuccessFeedbackSampleRate
    delete: {operation: DeleteTopic}

  Subscription:
    description: A subscription to an SNS topic.
    notes:
      - Subscriptions have no tags, so after the cluster is lost one has to be adopted again.
      - One that waits for its endpoint's confirmation is Ready, with `status.pendingConfirmation`. SNS cannot delete it meanwhile, so deleting the object leaves it to expire, which takes two days.
      - "`filterPolicyScope` counts only beside a `filterPolicy`."
    identity:
      - {name: arn, as: [subscriptionARN], created: subscriptionARN}
    create: {operation: Subscribe, input: {returnSubscriptionARN: true}, unique: true}
    read: {operation: GetSubscriptionAttributes}
    arn: attributes.SubscriptionArn
    list: {operation: ListSubscriptions, key: subscriptionARN, except: &unconfirmed [{subscriptionARN: [PendingConfirmation, Deleted]}]}
    find:
      - operation: ListSubscriptionsByTopic
        input: {topicARN: spec.topicARN}
        match: [{path: protocol, is: spec.protocol}, {path: endpoint, is: spec.endpoint}]
        except: *unconfirmed
        key: subscriptionARN
    spec:
      topicARN: {read: attributes.TopicArn, fixed: true, ref: Topic}
      protocol: {read: attributes.Protocol, fixed: true}
      endpoint: {read: attributes.Endpoint, compare: url, fixed: true, locked: true}
      deliveryPolicy: {attribute: DeliveryPolicy, compare: looseDocument, default: ""}
      filterPolicy: {attribute: FilterPolicy, compare: document, default: "{}"}
      filterPolicyScope: {attribute: FilterPolicyScope, default: MessageAttributes}
      rawMessageDelivery: {attribute: RawMessageDelivery, default: "false", compare: ignoreCase}
      redrivePolicy: {attribute: RedrivePolicy, compare: document}
      subscriptionRoleARN: {attribute: SubscriptionRoleArn, ref: iam/Role}
    status:
      confirmationWasAuthenticated: attributes.ConfirmationWasAuthenticated
      effectiveDeliveryPolicy: attributes.EffectiveDeliveryPolicy
      owner: attributes.Owner
      pendingConfirmation: attributes.PendingConfirmation
    columns: [*arn]
    update:
      - {fields: [filterPolicyScope, filterPolicy], hook: set_filter}
      - set: SetSubscriptionAttributes
        each: true
        fields: [deliveryPolicy, rawMessageDelivery, redrivePolicy, subscriptionRoleARN]
        omitToClear: [redrivePolicy]
    delete: {operation: Unsubscribe, hook: leave_unconfirmed}
    hooks: {observe: check_listed, operations: [ListSubscriptionsByTopic]}

  PlatformApplication:
    description: An app's registration with a push service, such as Apple's or Firebase.
    notes:
      - "`platformCredential` and `platformPrincipal` are plain text, as in ACK, so whoever can read the object can read them. They show in no log, Event, status or plan. SNS never returns them, so only an edit sends them again, and it sends both."
      - Deleting an application deletes its endpoints, so one that has any waits until `services.k8s.aws/delete-data` is `"true"`.
      - Applications have no tags, so after the cluster is lost one has to be adopted again.
    identity:
      - name: arn
        as: [platformApplicationARN]
        created: platformApplicationARN
        arn: {resource: [{value: app/}, spec.platform, {value: /}, spec.name]}
    create: {operation: CreatePlatformApplication}
    read: {operation: GetPlatformApplicationAttributes}
    reads:
      # Taking the reply as one item reads only its first page.
      devices: {operation: ListEndpointsByPlatformApplication, items: .}
    list: {operation: ListPlatformApplications, key: platformApplicationARN}
    spec:
      name: {read: arn, via: lastSegment, fixed: true}
      platform: {read: arn, normalise: platform_in_arn, fixed: true}
      platformCredential: {attribute: PlatformCredential, writeOnly: true, compare: hidden}
      platformPrincipal: {attribute: PlatformPrincipal, writeOnly: true, compare: hidden}
      eventDeliveryFailure: {attribute: EventDeliveryFailure, default: ""}
      eventEndpointCreated: {attribute: EventEndpointCreated, <<: &topic {default: "", ref: {to: Topic, value: arn}}}
      eventEndpointDeleted: {attribute: EventEndpointDeleted, <<: *topic}
      eventEndpointUpdated: {attribute: EventEndpointUpdated, <<: *topic}
      failureFeedbackRoleARN: {attribute: FailureFeedbackRoleArn, <<: *role}
      successFeedbackRoleARN: {attribute: SuccessFeedbackRoleArn, <<: *role}
      successFeedbackSampleRate: {attribute: SuccessFeedbackSampleRate, default: "0"}
    columns: [*arn]
    update:
      - {fields: &login [platformCredential, platformPrincipal], set: SetPlatformApplicationAttributes, carry: *login}
      - set: SetPlatformApplicationAttributes
        fields:
          - eventDeliveryFailure
          - eventEndpointCreated
          - eventEndpointDeleted
          - eventEndpointUpdated
          - failureFeedbackRoleARN
          - successFeedbackRoleARN
          - successFeedbackSampleRate
    delete:
      operation: DeletePlatformApplication
      needs: [devices]
      data: {endpoints: [devices.endpoints.endpointARN, devices.nextToken]}

  PlatformEndpoint:
    description: A device that a platform application sends notifications to.
    notes:
      - SNS answers a create with the endpoint that has the token already. So the application's endpoints are listed first, a hundred to a call, and one that has the token is left alone unless it is adopted.
      - SNS disables an endpoint whose token the push service rejects. Leave `enabled` unset to let that stand.
      - Endpoints have no tags, so after the cluster is lost one has to be adopted again. `import` writes one manifest for each device.
    identity: [{name: arn, as: [endpointARN], created: endpointARN}]
    create: {operation: CreatePlatformEndpoint, unique: true}
    read: {operation: GetEndpointAttributes}
    list:
      operation: ListEndpointsByPlatformApplication
      input: {platformApplicationARN: spec.platformApplicationARN}
      key: endpointARN
    find:
      - operation: ListEndpointsByPlatformApplication
        input: {platformApplicationARN: spec.platformApplicationARN}
        match: [{path: attributes.Token, is: spec.token}]
        key: endpointARN
    spec:
      platformApplicationARN: {read: arn, normalise: application_in_arn, fixed: true, ref: {to: PlatformApplication, value: arn}}
      token: {read: attributes.Token}
      customUserData: {attribute: CustomUserData, default: ""}
      enabled: {attribute: Enabled, default: "true", compare: ignoreCase}
    status: {endpointARN: arn}
    columns: [*arn]
    update:
      - {fields: [token, customUserData, enabled], set: SetEndpointAttributes, members: {token: attributes.Token}}
    delete: {operation: DeleteEndpoint}
