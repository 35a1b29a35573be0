read:
  application:
    call: get_platform_application_attributes
    with: {PlatformApplicationArn: $status.ackResourceMetadata.arn}
    take: Attributes

created:
  application: {EventEndpointCreated: $Topic/order-events.status.topicARN, SuccessFeedbackSampleRate: "10"}

drift:
  - call: set_platform_application_attributes
    with: {PlatformApplicationArn: $status.ackResourceMetadata.arn, Attributes: {SuccessFeedbackSampleRate: "1"}}

fixed:
  - {platform: ADM}
  - {name: renamed}

edits:
  - spec:
      eventEndpointCreatedRef: null
      eventEndpointCreated: arn:aws:sns:us-west-2:123456789012:devices
      eventEndpointDeletedRef: {from: {name: order-events}}
      eventEndpointUpdatedRef: {from: {name: order-events}}
      eventDeliveryFailure: arn:aws:sns:us-west-2:123456789012:undelivered
      failureFeedbackRoleARN: arn:aws:iam::123456789012:role/log-failures
      successFeedbackRoleARN: arn:aws:iam::123456789012:role/log-deliveries
      successFeedbackSampleRate: "50"
    shows:
      application:
        EventEndpointCreated: $spec.eventEndpointCreated
        EventEndpointDeleted: $Topic/order-events.status.topicARN
        EventEndpointUpdated: $Topic/order-events.status.topicARN
        EventDeliveryFailure: $spec.eventDeliveryFailure
        FailureFeedbackRoleArn: $spec.failureFeedbackRoleARN
        SuccessFeedbackRoleArn: $spec.successFeedbackRoleARN
        SuccessFeedbackSampleRate: "50"
  - spec: {platformCredential: another-key, platformPrincipal: another-client}
  - spec:
      eventEndpointCreated: null
      eventEndpointDeletedRef: null
      eventEndpointUpdatedRef: null
      eventDeliveryFailure: null
      failureFeedbackRoleARN: null
      successFeedbackRoleARN: null
      successFeedbackSampleRate: null
    shows:
      application:
        EventEndpointCreated: null
        EventEndpointDeleted: null
        EventEndpointUpdated: null
        EventDeliveryFailure: null
        FailureFeedbackRoleArn: null
        SuccessFeedbackRoleArn: null
        SuccessFeedbackSampleRate: "0"

adopt: {arn: $status.ackResourceMetadata.arn}
