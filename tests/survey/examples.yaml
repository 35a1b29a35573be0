# All that the survey edits by hand: the examples. `$(name)` is one of the `existing` things.

# Values that `init` makes up, and what replaces them in every example.
placeholders:
  arn:aws:iam::123456789012:role/example: $(role)
  vpc-0123456789abcdef0: $(vpc)
  subnet-0123456789abcdef0: $(subnet)
  sg-0123456789abcdef0: $(group)

existing:
  role: {call: iam.create_role, with: {RoleName: example, AssumeRolePolicyDocument: "{}"}, take: Role.Arn}
  vpc: {call: ec2.create_vpc, with: {CidrBlock: 10.0.0.0/16}, take: Vpc.VpcId}
  subnet:
    call: ec2.create_subnet
    with: {VpcId: $(vpc), CidrBlock: 10.0.1.0/24, AvailabilityZone: us-west-2a}
    take: Subnet.SubnetId
  otherSubnet:
    call: ec2.create_subnet
    with: {VpcId: $(vpc), CidrBlock: 10.0.2.0/24, AvailabilityZone: us-west-2b}
    take: Subnet.SubnetId
  group: {call: ec2.create_security_group, with: {VpcId: $(vpc), GroupName: example, Description: example}, take: GroupId}
  bucket:
    call: s3.create_bucket
    with: {Bucket: example, CreateBucketConfiguration: {LocationConstraint: us-west-2}}
    take: "'example'"
  stream: {call: kinesis.create_stream, with: {StreamName: example, ShardCount: 1}, take: "'example'"}
  table:
    call: dynamodb.create_table
    with:
      TableName: existing
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      BillingMode: PAY_PER_REQUEST
    take: TableDescription.TableArn
  launchConfiguration:
    call: autoscaling.create_launch_configuration
    with: {LaunchConfigurationName: existing, ImageId: ami-12c6146b, InstanceType: t3.micro}
    take: "'existing'"
  instance:
    call: ec2.run_instances
    with: {ImageId: ami-12c6146b, MinCount: 1, MaxCount: 1}
    take: Instances[0].InstanceId
  graphqlAPI: {call: appsync.create_graphql_api, with: {name: example, authenticationType: API_KEY}, take: graphqlApi.apiId}
  pinpointApp: {call: pinpoint.create_app, with: {CreateApplicationRequest: {Name: example}}, take: ApplicationResponse.Id}
  cacheCluster:
    call: elasticache.create_cache_cluster
    with: {CacheClusterId: existing, Engine: redis, CacheNodeType: cache.t3.micro, NumCacheNodes: 1}
    take: CacheCluster.CacheClusterId
  serviceNetwork: {call: vpc-lattice.create_service_network, with: {name: existing}, take: id}
  restAPI: {call: apigateway.create_rest_api, with: {name: existing}, take: id}
  rootResource: {call: apigateway.get_resources, with: {restApiId: $(restAPI)}, take: "items[0].id"}
  method:
    call: apigateway.put_method
    with: {restApiId: $(restAPI), resourceId: $(rootResource), httpMethod: GET, authorizationType: NONE}
    take: httpMethod
  integration:
    call: apigateway.put_integration
    with: {restApiId: $(restAPI), resourceId: $(rootResource), httpMethod: $(method), type: MOCK}
    take: "'GET'"
  domainName: {call: apigateway.create_domain_name, with: {domainName: example.com}, take: domainName}
  apiKey: {call: apigateway.create_api_key, with: {name: existing}, take: id}
  kafkaCluster:
    call: kafka.create_cluster_v2
    with: {ClusterName: existing, Serverless: {VpcConfigs: [{SubnetIds: [$(subnet)]}]}}
    take: ClusterArn
  ecsCluster: {call: ecs.create_cluster, with: {clusterName: existing}, take: cluster.clusterName}
  taskDefinition:
    call: ecs.register_task_definition
    with: {family: existing, containerDefinitions: [{name: app, image: app, memory: 128}]}
    take: taskDefinition.taskDefinitionArn
  userPool: {call: cognito-idp.create_user_pool, with: {PoolName: existing}, take: UserPool.Id}
  model: {call: sagemaker.create_model, with: {ModelName: existing, ExecutionRoleArn: $(role)}, take: "'existing'"}
  eventBus: {call: events.create_event_bus, with: {Name: existing}, take: EventBusArn}
  detector: {call: guardduty.create_detector, with: {Enable: true}, take: DetectorId}
  encryptionPolicy:
    call: opensearchserverless.create_security_policy
    with:
      name: existing
      type: encryption
      policy: '{"Rules": [{"ResourceType": "collection", "Resource": ["collection/example"]}], "AWSOwnedKey": true, "KmsARN": "auto"}'
    take: "'example'"
  memoryCluster:
    call: memorydb.create_cluster
    with: {ClusterName: existing, NodeType: db.t4g.small, ACLName: open-access}
    take: Cluster.Name
  queueURL: {call: sqs.create_queue, with: {QueueName: existing}, take: QueueUrl}
  queue:
    call: sqs.get_queue_attributes
    with: {QueueUrl: $(queueURL), AttributeNames: [QueueArn]}
    take: Attributes.QueueArn
  organization: {call: organizations.create_organization, take: Organization.MasterAccountId}
  root: {call: organizations.list_parents, with: {ChildId: $(organization)}, take: "Parents[0].Id"}
  computeEnvironment:
    call: batch.create_compute_environment
    with: {computeEnvironmentName: existing, type: UNMANAGED, serviceRole: $(role)}
    take: computeEnvironmentArn
  fileSystem:
    call: fsx.create_file_system
    with: {FileSystemType: ONTAP, SubnetIds: [$(subnet)], StorageCapacity: 1024}
    take: FileSystem.FileSystemId
  virtualMachine:
    call: fsx.create_storage_virtual_machine
    with: {FileSystemId: $(fileSystem), Name: existing}
    take: StorageVirtualMachine.StorageVirtualMachineId
  networkInterface:
    call: ec2.create_network_interface
    with: {SubnetId: $(subnet)}
    take: NetworkInterface.NetworkInterfaceId
  ecsService:
    call: ecs.create_service
    with: {cluster: $(ecsCluster), serviceName: existing, deploymentController: {type: EXTERNAL}, desiredCount: 0}
    take: service.serviceName
  accessPoint:
    call: s3control.create_access_point
    with: {AccountId: "123456789012", Name: existing, Bucket: $(bucket)}
    take: "'existing'"
  pipeline:
    call: osis.create_pipeline
    with: {PipelineName: existing, MinUnits: 1, MaxUnits: 1, PipelineConfigurationBody: "{}"}
    take: Pipeline.PipelineArn
  authority:
    call: acm-pca.create_certificate_authority
    with:
      CertificateAuthorityType: ROOT
      CertificateAuthorityConfiguration: {KeyAlgorithm: RSA_2048, SigningAlgorithm: SHA256WITHRSA, Subject: {CommonName: a}}
    take: CertificateAuthorityArn
  paymentKey:
    call: payment-cryptography.create_key
    with:
      Exportable: false
      KeyAttributes: {KeyUsage: TR31_K0_KEY_ENCRYPTION_KEY, KeyClass: SYMMETRIC_KEY, KeyAlgorithm: AES_128, KeyModesOfUse: {}}
    take: Key.KeyArn
  database:
    call: rds.create_db_instance
    with: {DBInstanceIdentifier: existing, Engine: postgres, DBInstanceClass: db.t3.micro, AllocatedStorage: 20}
    take: DBInstance.DBInstanceArn
  application: {call: appconfig.create_application, with: {Name: existing}, take: Id}
  experiment: {call: sagemaker.create_experiment, with: {ExperimentName: existing}, take: "'existing'"}
  baseline: {call: ssm.create_patch_baseline, with: {Name: existing}, take: BaselineId}
  recorder:
    call: config.put_configuration_recorder
    with: {ConfigurationRecorder: {name: existing, roleARN: $(role)}}
    take: "'existing'"

# Fields that replace those of an example's spec. Null removes one.
specs:
  acm-pca/Policy: {resourceARN: $(authority)}
  apigateway/BasePathMapping: {domainName: $(domainName)}
  apigateway/Integration: {restAPIRef: null, restAPIID: $(restAPI), resourceID: $(rootResource), httpMethod: $(method), type: MOCK}
  apigateway/IntegrationResponse: {restAPIRef: null, restAPIID: $(restAPI), resourceID: $(rootResource), httpMethod: $(integration)}
  apigateway/Method: {restAPIRef: null, restAPIID: $(restAPI), resourceID: $(rootResource), httpMethod: GET}
  apigateway/MethodResponse: {restAPIRef: null, restAPIID: $(restAPI), resourceID: $(rootResource), httpMethod: $(method)}
  apigateway/UsagePlanKey: {keyID: $(apiKey), keyType: API_KEY}
  appconfig/ConfigurationProfile: {applicationRef: null, applicationID: $(application)}
  appsync/APICache: {apiRef: null, apiID: $(graphqlAPI)}
  autoscaling/AutoScalingGroup: {launchConfigurationName: $(launchConfiguration), availabilityZones: [us-west-2a]}
  autoscaling/LaunchConfiguration: {imageID: ami-12c6146b, instanceType: t3.micro}
  batch/ComputeEnvironment: {type: UNMANAGED, serviceRole: $(role)}
  batch/JobDefinition: {containerProperties: {image: app, memory: 128, vcpus: 1}}
  batch/JobQueue: {state: ENABLED, computeEnvironmentOrder: [{order: 1, computeEnvironment: $(computeEnvironment)}]}
  bedrock-agent/KnowledgeBase: {storageConfiguration: {type: OPENSEARCH_SERVERLESS}}
  bedrock-agentcore-control/AgentRuntime: {networkConfiguration: {networkMode: PUBLIC}}
  bedrock-agentcore-control/Gateway: {protocolType: MCP}
  budgets/Budget: {budgetLimit: {amount: "10", unit: USD}}
  cloudformation/Stack: {templateURL: null, templateBody: '{"Resources": {"Topic": {"Type": "AWS::SNS::Topic"}}}'}
  cloudtrail/Trail: {s3BucketName: $(bucket)}
  cloudwatch/Dashboard: {dashboardBody: '{"widgets": []}'}
  codebuild/Project: {source: {type: S3, location: example/source.zip}, artifacts: {type: NO_ARTIFACTS}}
  cognito-idp/Group: {userPoolRef: null, userPoolID: $(userPool)}
  cognito-idp/IdentityProvider: {userPoolRef: null, userPoolID: $(userPool)}
  cognito-idp/UserPoolClient: {userPoolRef: null, userPoolID: $(userPool)}
  cognito-idp/UserPoolDomain: {userPoolRef: null, userPoolID: $(userPool)}
  config/ConfigRule: {source: {owner: AWS, sourceIdentifier: IAM_PASSWORD_POLICY}}
  config/ConfigurationAggregator: {accountAggregationSources: [{accountIDs: ["123456789012"], allAWSRegions: true}]}
  config/DeliveryChannel: {s3KeyPrefix: $(recorder)}
  config/OrganizationConformancePack: {templateS3URI: "s3://example/pack.yaml"}
  ds/Directory: {name: corp.example.com, vpcSettings: {vpcID: $(vpc), subnetIDs: [$(subnet), $(otherSubnet)]}}
  dynamodb/ResourcePolicy: {resourceARN: $(table)}
  dynamodb/Table:
    attributeDefinitions: [{attributeName: id, attributeType: S}]
    keySchema: [{attributeName: id, keyType: HASH}]
    billingMode: PAY_PER_REQUEST
  ec2/DHCPOptions: {dhcpConfigurations: [{key: domain-name, values: [example.com]}]}
  ec2/Image: {instanceID: $(instance)}
  ec2/NATGateway: {subnetID: $(subnet), connectivityType: private}
  ec2/Subnet: {cidrBlock: 10.0.1.0/24}
  ec2/SubnetCIDRReservation: {cidr: 10.0.1.0/28}
  ec2/TrafficMirrorTarget: {networkInterfaceID: $(networkInterface)}
  ec2/Volume: {size: 1, availabilityZone: us-west-2a}
  ec2/VPC: {cidrBlock: 10.0.0.0/16}
  ec2/VPCEndpoint: {vpcEndpointType: Gateway, serviceName: com.amazonaws.us-west-2.s3}
  ecr/LifecyclePolicy:
    lifecyclePolicyText: >-
      {"rules": [{"rulePriority": 1, "action": {"type": "expire"},
      "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 9}}]}
  ecs/CapacityProvider: {autoScalingGroupProvider: {autoScalingGroupARN: example}}
  ecs/Service: {cluster: $(ecsCluster), taskDefinition: $(taskDefinition), desiredCount: 0}
  ecs/TaskDefinition: {containerDefinitions: [{name: app, image: app, memory: 128}]}
  ecs/TaskSet:
    {serviceRef: null, service: $(ecsService), clusterRef: null, cluster: $(ecsCluster), taskDefinition: $(taskDefinition)}
  eks/FargateProfile: {selectors: [{namespace: default}]}
  elasticache/CacheCluster: {engine: memcached, cacheNodeType: cache.t3.micro}
  elasticache/Snapshot: {cacheClusterID: $(cacheCluster)}
  elasticache/User: {engine: redis, accessString: "on ~* +@all", noPasswordRequired: true}
  elbv2/Listener:
    port: 80
    protocol: HTTP
    defaultActions: &answer [{type: fixed-response, fixedResponseConfig: {statusCode: "200", contentType: text/plain}}]
  elbv2/LoadBalancer: {subnets: [$(subnet), $(otherSubnet)]}
  elbv2/Rule: {conditions: [{field: path-pattern, values: [/example]}], actions: *answer}
  elbv2/TargetGroup: {protocol: HTTP, port: 80, vpcID: $(vpc)}
  events/Archive: {eventSourceARN: $(eventBus)}
  events/Rule: {scheduleExpression: rate(1 day)}
  firehose/DeliveryStream: {extendedS3DestinationConfiguration: {roleARN: $(role), bucketARN: "arn:aws:s3:::example"}}
  fsx/Backup: {fileSystemID: $(fileSystem)}
  fsx/StorageVirtualMachine: {fileSystemRef: null, fileSystemID: $(fileSystem)}
  fsx/Volume: {ontapConfiguration: {storageVirtualMachineID: $(virtualMachine), sizeInMegabytes: 20, junctionPath: /example}}
  glue/Table: {tableInput: {name: example-table}}
  guardduty/Filter: {detectorID: $(detector)}
  identitystore/User: {userName: example, displayName: Example, name: {givenName: An, familyName: Example}}
  kafka/ClusterPolicy: {clusterRef: null, clusterARN: $(kafkaCluster)}
  kinesis/ResourcePolicy: {resourceARN: "arn:aws:kinesis:us-west-2:123456789012:stream/$(stream)"}
  kinesis/Stream: {shardCount: 1}
  kms/Alias: {aliasName: alias/example}
  lambda/EventSourceMapping: {eventSourceARN: $(queue)}
  logs/DeliveryDestination: {deliveryDestinationConfiguration: {destinationResourceARN: "arn:aws:s3:::example"}}
  logs/DeliverySource: {resourceARN: "arn:aws:cloudfront::123456789012:distribution/E1", logType: ACCESS_LOGS}
  logs/SubscriptionFilter: {destinationARN: "arn:aws:kinesis:us-west-2:123456789012:stream/$(stream)"}
  memorydb/Cluster: {aclRef: null, aclName: open-access, nodeType: db.t4g.small}
  memorydb/Snapshot: {clusterRef: null, clusterName: $(memoryCluster)}
  opensearchserverless/Collection: {name: $(encryptionPolicy)}
  organizations/OrganizationalUnit: {parentID: $(root)}
  osis/ResourcePolicy: {resourceARN: $(pipeline)}
  payment-cryptography/ResourcePolicy: {resourceARN: $(paymentKey)}
  pinpoint/EventStream: {applicationID: $(pinpointApp)}
  polly/Lexicon:
    content: <lexicon version="1.0" xmlns="http://www.w3.org/2005/01/pronunciation-lexicon" alphabet="ipa" xml:lang="en-US"/>
  quicksight/Group: {namespaceRef: null, namespace: default}
  quicksight/User: {namespaceRef: null, namespace: default, identityType: QUICKSIGHT}
  rds/BlueGreenDeployment: {source: $(database)}
  rds/DBCluster: {engine: aurora-postgresql, masterUsername: admin, masterUserPassword: {name: login, key: password}}
  rds/DBInstance: {engine: postgres, dbInstanceClass: db.t3.micro, allocatedStorage: 20}
  rds/DBProxy: {auth: [{authScheme: SECRETS, iamAuth: DISABLED}], vpcSubnetIDs: [$(subnet), $(otherSubnet)]}
  rds/GlobalCluster: {engine: aurora-postgresql}
  rds/OptionGroup: {engineName: mysql, majorEngineVersion: "8.0"}
  route53domains/Domain: {domainName: example.com, durationInYears: 2}
  route53resolver/ResolverEndpoint: {ipAddresses: [{subnetID: $(subnet)}, {subnetID: $(otherSubnet)}]}
  route53resolver/ResolverRule: {domainName: example.com.}
  s3/Bucket: {createBucketConfiguration: {locationConstraint: us-west-2}}
  s3control/AccessPointPolicy: {name: $(accessPoint)}
  sagemaker/Cluster:
    instanceGroups:
      - instanceGroupName: example
        instanceType: ml.t3.medium
        instanceCount: 1
        executionRole: $(role)
        lifeCycleConfig: {sourceS3URI: "s3://sagemaker-example/", onCreate: start.sh}
  sagemaker/CompilationJob: {inputConfig: {s3URI: "s3://example/", framework: ONNX}}
  sagemaker/EndpointConfig:
    productionVariants: [{variantName: example, modelName: $(model), instanceType: ml.t2.medium, initialInstanceCount: 1}]
  sagemaker/ModelQualityJobDefinition:
    modelQualityJobInput:
      {groundTruthS3Input: {s3URI: "s3://example/"}, endpointInput: {endpointName: example, localPath: /opt/ml/input}}
  sagemaker/Trial: {experimentRef: null, experimentName: $(experiment)}
  ses/Template: {subjectPart: Example, textPart: Example, htmlPart: Example}
  shield/Protection: {resourceARN: "arn:aws:cloudfront::123456789012:distribution/E1"}
  ssm/Document:
    documentType: Command
    content: '{"schemaVersion": "2.2", "mainSteps": [{"action": "aws:runShellScript", "name": "run"}]}'
  ssm/Parameter: {type: String}
  ssm/PatchBaselineForPatchGroup: {baselineRef: null, baselineID: $(baseline)}
  stepfunctions/StateMachine: {definition: '{"StartAt": "Done", "States": {"Done": {"Type": "Succeed"}}}'}
  transcribe/Vocabulary: {phrases: [example]}
  vpc-lattice/AccessLogSubscription: {resourceIdentifier: $(serviceNetwork)}
  vpc-lattice/AuthPolicy: {resourceIdentifier: $(serviceNetwork)}
  workspaces-web/NetworkSettings: {subnetIDs: [$(subnet), $(otherSubnet)]}
