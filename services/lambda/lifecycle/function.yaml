read:
  function: {call: get_function, with: &name {FunctionName: $spec.name}}
  config: {call: get_function_configuration, with: *name}
  reserved: {call: get_function_concurrency, with: *name, take: ReservedConcurrentExecutions}
  invocation: {call: get_function_event_invoke_config, with: *name, absent: ResourceNotFoundException}
  signing: {call: get_function_code_signing_config, with: *name, take: CodeSigningConfigArn, absent: InvalidParameterValueException}
tags: function.Tags

created:
  config:
    State: Active
    CodeSha256: dQmWD6wc7uP6+PGsvINYhog5kEyzbS+3cxuVIKaZFx4=
    MemorySize: 256
    Environment: {Variables: {SIZE: small, FORMAT: webp}}

drift:
  - {call: update_function_configuration, with: {FunctionName: $spec.name, MemorySize: 512}}

fixed:
  - {name: renamed}
  - {packageType: Image}

edits:
  - spec:
      code: {zipFile: UEsDBBQAAAAAAAAAIQDbm3BRKQAAACkAAAAHAAAAbWFpbi5weWRlZiBoYW5kbGUoZXZlbnQsIGNvbnRleHQpOgogICAgcmV0dXJuIDIKUEsBAhQDFAAAAAAAAAAhANubcFEpAAAAKQAAAAcAAAAAAAAAAAAAAKSBAAAAAG1haW4ucHlQSwUGAAAAAAEAAQA1AAAATgAAAAAA}
      memorySize: 512
      environment: {variables: {SIZE: large, FORMAT: null}}
      tags: {team: media, stage: null}
    shows:
      config: {LastUpdateStatus: Successful, CodeSha256: 5GKUIjJaTNS2T3f0aXsvmXeDsPej8vatFVMurUuvQis=, MemorySize: 512}
      config.Environment.Variables: {SIZE: large, FORMAT: null}
  - spec:
      functionEventInvokeConfig:
        maximumRetryAttempts: 0
        maximumEventAgeInSeconds: 600
        destinationConfig:
          onFailure: {destination: "arn:aws:sqs:us-west-2:123456789012:failed"}
          onSuccess: {destination: "arn:aws:sqs:us-west-2:123456789012:done"}
      reservedConcurrentExecutions: 0
      codeSigningConfigRef: {from: {name: signed-releases}}
    shows:
      invocation:
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 600
        DestinationConfig: {OnFailure: {Destination: "arn:aws:sqs:us-west-2:123456789012:failed"}}
      reserved: 0
      signing: $CodeSigningConfig/signed-releases.status.ackResourceMetadata.arn
  - spec: {functionEventInvokeConfig: null, reservedConcurrentExecutions: null, codeSigningConfigRef: null, tags: null}
    shows: {invocation: null, reserved: null, signing: null}

adopt: {name: $spec.name}

variants:
  settings:
    objects:
      - apiVersion: iam.services.k8s.aws/v1alpha1
        kind: Role
        metadata: {name: second-thumbnailer}
        spec:
          name: second-thumbnailer
          assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
      - apiVersion: lambda.services.k8s.aws/v1alpha1
        kind: LayerVersion
        metadata: {name: fonts}
        spec: {layerName: fonts, content: {zipFile: UEsDBBQAAAAAAAAAIQBgqKo0DAAAAAwAAAAPAAAAcHl0aG9uL3NpemVzLnB5U01BTEwgPSAxMjgKUEsBAhQDFAAAAAAAAAAhAGCoqjQMAAAADAAAAA8AAAAAAAAAAAAAAKSBAAAAAHB5dGhvbi9zaXplcy5weVBLBQYAAAAAAQABAD0AAAA5AAAAAAA=}}
    spec: {durableConfig: {executionTimeout: 60}}
    edits:
      - spec:
          roleRef: {from: {name: second-thumbnailer}}
          runtime: python3.13
          handler: main.run
          description: Makes thumbnails
          timeout: 30
          architectures: [arm64]
          kmsKeyARN: &key arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
          layers: [&layer $LayerVersion/fonts.status.ackResourceMetadata.arn]
          fileSystemConfigs:
            - {arn: "arn:aws:elasticfilesystem:us-west-2:123456789012:access-point/fsap-0123456789abcdef0", localMountPath: /mnt/images}
          deadLetterConfig: {targetARN: &queue "arn:aws:sqs:us-west-2:123456789012:failed"}
          durableConfig: {executionTimeout: 120, retentionPeriodInDays: 7}
          ephemeralStorage: {size: 1024}
          loggingConfig: {logFormat: JSON, logGroup: /apps/media, applicationLogLevel: DEBUG, systemLogLevel: WARN}
          snapStart: {applyOn: PublishedVersions}
          tracingConfig: {mode: Active}
          vpcConfig: {subnetIDs: [subnet-0123456789abcdef0], securityGroupIDs: [sg-0123456789abcdef0]}
        shows:
          config:
            Role: $Role/second-thumbnailer.status.ackResourceMetadata.arn
            Runtime: python3.13
            Handler: main.run
            Description: Makes thumbnails
            Timeout: 30
            Architectures: [arm64]
            KMSKeyArn: *key
            Layers: [{Arn: *layer}]
            FileSystemConfigs: [{LocalMountPath: /mnt/images}]
            DeadLetterConfig: {TargetArn: *queue}
            DurableConfig: {ExecutionTimeout: 120, RetentionPeriodInDays: 7}
            EphemeralStorage: {Size: 1024}
            LoggingConfig: {LogFormat: JSON, LogGroup: /apps/media, ApplicationLogLevel: DEBUG, SystemLogLevel: WARN}
            SnapStart: {ApplyOn: PublishedVersions}
            TracingConfig: {Mode: Active}
            VpcConfig: {SubnetIds: [subnet-0123456789abcdef0]}
      - spec:
          description: null
          timeout: null
          memorySize: null
          architectures: null
          kmsKeyARN: null
          layers: null
          fileSystemConfigs: null
          deadLetterConfig: null
          environment: null
          ephemeralStorage: null
          loggingConfig: null
          snapStart: null
          tracingConfig: null
          vpcConfig: null
        shows:
          config:
            Description: null
            Timeout: 3
            MemorySize: 128
            Architectures: [x86_64]
            KMSKeyArn: null
            Layers: null
            FileSystemConfigs: null
            DeadLetterConfig: null
            Environment: null
            EphemeralStorage: {Size: 512}
            LoggingConfig: {LogFormat: Text, LogGroup: /aws/lambda/thumbnails, SystemLogLevel: null}
            SnapStart: {ApplyOn: None}
            TracingConfig: {Mode: PassThrough}
            VpcConfig: {SubnetIds: [], SecurityGroupIds: []}
  image:
    spec:
      packageType: Image
      runtime: null
      handler: null
      code: {zipFile: null, imageURI: "123456789012.dkr.ecr.us-west-2.amazonaws.com/thumbnails:1"}
    edits:
      - spec:
          code: {imageURI: &image "123456789012.dkr.ecr.us-west-2.amazonaws.com/thumbnails:2"}
          imageConfig: {command: [main.handle], entryPoint: [/start], workingDirectory: /app}
        shows:
          function.Code.ImageUri: *image
          config.ImageConfigResponse.ImageConfig: {Command: [main.handle], EntryPoint: [/start], WorkingDirectory: /app}
      - spec: {imageConfig: null}
        shows:
          config.ImageConfigResponse.ImageConfig: {Command: [], EntryPoint: [], WorkingDirectory: null}

untested:
  code.zipFile: &s3 test_lambda.py moves a function's code to S3 and back.
  code.s3Bucket: *s3
  code.s3Key: *s3
  code.s3ObjectVersion: moto deploys the latest version of an object, whichever is named.
  code.sha256: test_lambda.py has code that somebody else deployed replaced by it.
