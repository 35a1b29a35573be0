objects:
  - apiVersion: lambda.services.k8s.aws/v1alpha1
    kind: Version
    metadata: {name: thumbnails-first}
    spec: {functionRef: {from: {name: thumbnails}}}

read:
  alias: {call: get_alias, with: {FunctionName: thumbnails, Name: live}}
  policy: {call: get_policy, with: &which {FunctionName: thumbnails, Qualifier: live}, take: Policy, absent: ResourceNotFoundException}
  invocation: {call: get_function_event_invoke_config, with: *which, absent: ResourceNotFoundException}
  provisioned: {call: get_provisioned_concurrency_config, with: *which, absent: ProvisionedConcurrencyConfigNotFoundException}

created:
  alias: {FunctionVersion: $LATEST, Description: What callers invoke}
  policy:
    Statement: [{Sid: uploads, Condition: {ArnLike: {"AWS:SourceArn": "arn:aws:s3:::invoices"}}}]

drift:
  - {call: update_alias, with: {FunctionName: thumbnails, Name: live, Description: Changed}}
  - {call: remove_permission, with: {FunctionName: thumbnails, Qualifier: live, StatementId: uploads}}

fixed:
  - {name: renamed}
  - {functionRef: null, functionName: other}

edits:
  - spec:
      functionVersion: "1"
      description: The first release
      permissions:
        - {statementID: uploads, action: "lambda:InvokeFunction", principal: s3.amazonaws.com, sourceAccount: "123456789012"}
        - {statementID: partner, action: "lambda:InvokeFunctionUrl", principal: "210987654321", functionURLAuthType: AWS_IAM}
    shows:
      alias: {FunctionVersion: "1", Description: The first release}
      policy:
        Statement:
          - {Sid: uploads, Condition: {ArnLike: null}}
          - {Sid: partner, Principal: {AWS: "arn:aws:iam::210987654321:root"}}
  - spec:
      functionEventInvokeConfig:
        maximumRetryAttempts: 0
        maximumEventAgeInSeconds: 600
        destinationConfig:
          onFailure: {destination: "arn:aws:sqs:us-west-2:123456789012:failed"}
          onSuccess: {destination: "arn:aws:sqs:us-west-2:123456789012:done"}
      provisionedConcurrencyConfig: {provisionedConcurrentExecutions: 2}
    shows:
      invocation:
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 600
        DestinationConfig: {OnFailure: {Destination: "arn:aws:sqs:us-west-2:123456789012:failed"}}
      provisioned: {RequestedProvisionedConcurrentExecutions: 2, Status: READY}
  - spec: {description: null, permissions: null, functionEventInvokeConfig: null, provisionedConcurrencyConfig: null}
    shows: {alias.Description: null, policy: null, invocation: null, provisioned: null}

adopt: {functionName: thumbnails, name: live}

variants:
  canary:
    edits:
      - before:
          - {call: publish_version, with: {FunctionName: thumbnails}}
          - {call: update_function_configuration, with: {FunctionName: thumbnails, Timeout: 10}}
          - {call: publish_version, with: {FunctionName: thumbnails}}
        spec: {functionVersion: "1", routingConfig: {additionalVersionWeights: {"2": 0.1}}}
        shows: {alias.RoutingConfig.AdditionalVersionWeights: {"2": 0.1}}
      - spec: {functionVersion: "2", routingConfig: null}
        shows: {alias.FunctionVersion: "2", alias.RoutingConfig.AdditionalVersionWeights: null}
      - spec: {functionVersion: $LATEST}
        shows: {alias.FunctionVersion: $LATEST}
      - before:
          - {call: delete_function, with: {FunctionName: thumbnails, Qualifier: "1"}}
          - {call: delete_function, with: {FunctionName: thumbnails, Qualifier: "2"}}
        spec: {routingConfig: {additionalVersionWeights: {}}}
