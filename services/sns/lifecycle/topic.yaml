objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Role
    metadata: {name: delivery-logs}
    spec:
      name: delivery-logs
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "sts:AssumeRole"}]
        }

read:
  topic: {call: get_topic_attributes, with: {TopicArn: $status.topicARN}, take: Attributes}
  labels: {call: list_tags_for_resource, with: {ResourceArn: $status.topicARN}, take: Tags}
  protection: {call: get_data_protection_policy, with: {ResourceArn: $status.topicARN}, take: DataProtectionPolicy}
tags: labels

created:
  topic: {TopicArn: $status.ackResourceMetadata.arn, DisplayName: Order events}

drift:
  - {call: set_topic_attributes, with: {TopicArn: $status.topicARN, AttributeName: DisplayName, AttributeValue: Other}}

fixed:
  - {fifoTopic: "true"}
  - {name: renamed}

edits:
  - spec:
      displayName: Orders
      kmsMasterKeyID: alias/aws/sns
      signatureVersion: "2"
      tracingConfig: Active
      deliveryPolicy: '{"http": {"defaultThrottlePolicy": {"maxReceivesPerSecond": 5}, "defaultRequestPolicy": null}}'
      policy: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Sid": "Events", "Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sns:Publish", "Resource": "*"}]
        }
      dataProtectionPolicy: |
        {
          "Name": "no-cards",
          "Version": "2021-06-01",
          "Statement": [
            {
              "DataDirection": "Inbound",
              "Principal": ["*"],
              "DataIdentifier": ["arn:aws:dataprotection::aws:data-identifier/CreditCardNumber"],
              "Operation": {"Deny": {}}
            }
          ]
        }
    shows:
      topic:
        DisplayName: Orders
        KmsMasterKeyId: alias/aws/sns
        SignatureVersion: "2"
        TracingConfig: Active
        DeliveryPolicy: {http: {defaultThrottlePolicy: {maxReceivesPerSecond: 5}}}
        Policy: {Statement: [{Sid: Events}]}
      protection: {Name: no-cards}
  - spec:
      applicationFailureFeedbackRoleRef: {from: {name: delivery-logs}}
      applicationSuccessFeedbackRoleRef: {from: {name: delivery-logs}}
      applicationSuccessFeedbackSampleRate: "10"
      firehoseFailureFeedbackRoleRef: {from: {name: delivery-logs}}
      firehoseSuccessFeedbackRoleRef: {from: {name: delivery-logs}}
      firehoseSuccessFeedbackSampleRate: "20"
      httpFailureFeedbackRoleRef: {from: {name: delivery-logs}}
      httpSuccessFeedbackRoleRef: {from: {name: delivery-logs}}
      httpSuccessFeedbackSampleRate: "30"
      lambdaFailureFeedbackRoleRef: {from: {name: delivery-logs}}
      lambdaSuccessFeedbackRoleRef: {from: {name: delivery-logs}}
      lambdaSuccessFeedbackSampleRate: "40"
      sqsFailureFeedbackRoleRef: {from: {name: delivery-logs}}
      sqsSuccessFeedbackRoleRef: {from: {name: delivery-logs}}
      sqsSuccessFeedbackSampleRate: "50"
    shows:
      topic:
        ApplicationFailureFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        ApplicationSuccessFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        ApplicationSuccessFeedbackSampleRate: "10"
        FirehoseFailureFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        FirehoseSuccessFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        FirehoseSuccessFeedbackSampleRate: "20"
        HTTPFailureFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        HTTPSuccessFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        HTTPSuccessFeedbackSampleRate: "30"
        LambdaFailureFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        LambdaSuccessFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        LambdaSuccessFeedbackSampleRate: "40"
        SQSFailureFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        SQSSuccessFeedbackRoleArn: $Role/delivery-logs.status.ackResourceMetadata.arn
        SQSSuccessFeedbackSampleRate: "50"
  - spec:
      displayName: null
      kmsMasterKeyID: null
      signatureVersion: null
      tracingConfig: null
      deliveryPolicy: null
      dataProtectionPolicy: null
      policy: null
      applicationFailureFeedbackRoleRef: null
      applicationSuccessFeedbackRoleRef: null
      applicationSuccessFeedbackSampleRate: null
      firehoseFailureFeedbackRoleRef: null
      firehoseSuccessFeedbackRoleRef: null
      firehoseSuccessFeedbackSampleRate: null
      httpFailureFeedbackRoleRef: null
      httpSuccessFeedbackRoleRef: null
      httpSuccessFeedbackSampleRate: null
      lambdaFailureFeedbackRoleRef: null
      lambdaSuccessFeedbackRoleRef: null
      lambdaSuccessFeedbackSampleRate: null
      sqsFailureFeedbackRoleRef: null
      sqsSuccessFeedbackRoleRef: null
      sqsSuccessFeedbackSampleRate: null
    shows:
      protection: null
      topic:
        DisplayName: null
        KmsMasterKeyId: null
        SignatureVersion: "1"
        TracingConfig: PassThrough
        DeliveryPolicy: null
        Policy: {Id: __default_policy_ID, Statement: [{Condition: {StringEquals: {"AWS:SourceOwner": $status.owner}}}]}
        ApplicationFailureFeedbackRoleArn: null
        ApplicationSuccessFeedbackRoleArn: null
        ApplicationSuccessFeedbackSampleRate: "0"
        FirehoseFailureFeedbackRoleArn: null
        FirehoseSuccessFeedbackRoleArn: null
        FirehoseSuccessFeedbackSampleRate: "0"
        HTTPFailureFeedbackRoleArn: null
        HTTPSuccessFeedbackRoleArn: null
        HTTPSuccessFeedbackSampleRate: "0"
        LambdaFailureFeedbackRoleArn: null
        LambdaSuccessFeedbackRoleArn: null
        LambdaSuccessFeedbackSampleRate: "0"
        SQSFailureFeedbackRoleArn: null
        SQSSuccessFeedbackRoleArn: null
        SQSSuccessFeedbackSampleRate: "0"
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {arn: $status.topicARN}

variants:
  fifo:
    spec: {name: order-events.fifo, fifoTopic: "true"}
    created:
      topic: {FifoTopic: "true", ContentBasedDeduplication: "false"}
    edits:
      - spec: {contentBasedDeduplication: "true", fifoThroughputScope: MessageGroup}
        shows:
          topic: {ContentBasedDeduplication: "true", FifoThroughputScope: MessageGroup}
      - spec: {contentBasedDeduplication: null}
        shows:
          topic: {ContentBasedDeduplication: "false", FifoThroughputScope: MessageGroup}
