read:
  version: {call: get_function_configuration, with: &which {FunctionName: thumbnails, Qualifier: $status.version}}
  invocation: {call: get_function_event_invoke_config, with: *which, absent: ResourceNotFoundException}
  provisioned: {call: get_provisioned_concurrency_config, with: *which, absent: ProvisionedConcurrencyConfigNotFoundException}

created:
  version: {Description: The first release, CodeSha256: $Function/thumbnails.status.codeSHA256}

fixed:
  - {description: Another release}
  - {codeSHA256: 5GKUIjJaTNS2T3f0aXsvmXeDsPej8vatFVMurUuvQis=}

edits:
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
  - spec: {functionEventInvokeConfig: null, provisionedConcurrencyConfig: null}
    shows: {invocation: null, provisioned: null}

adopt: {functionName: thumbnails, version: $status.version}
