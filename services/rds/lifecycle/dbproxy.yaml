read:
  proxy: {call: describe_db_proxies, with: {DBProxyName: billing}, take: "DBProxies[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  proxy:
    EngineFamily: POSTGRESQL
    RequireTLS: true
    RoleArn: $Role/database-role.status.ackResourceMetadata.arn
    VpcSubnetIds: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]

drift:
  - {call: modify_db_proxy, with: {DBProxyName: billing, RequireTLS: false}}

fixed:
  - {engineFamily: MYSQL}

edits:
  - spec:
      auth: [{authScheme: SECRETS, iamAuth: REQUIRED, secretARN: "arn:aws:secretsmanager:us-west-2:123456789012:secret:other-AbCdEf"}]
      debugLogging: true
      idleClientTimeout: 600
      roleRef: {from: {name: reporter}}
      vpcSecurityGroupRefs: [{from: {name: web}}]
    shows:
      proxy:
        Auth: [{IAMAuth: REQUIRED}]
        DebugLogging: true
        IdleClientTimeout: 600
        RoleArn: $Role/reporter.status.ackResourceMetadata.arn
        VpcSecurityGroupIds: [$SecurityGroup/web.status.id]
  - spec: {auth: [{secretARN: "arn:aws:secretsmanager:us-west-2:123456789012:secret:billing-AbCdEf"}], debugLogging: null, idleClientTimeout: null, requireTLS: false}
    shows: {proxy: {DebugLogging: false, IdleClientTimeout: 1800, RequireTLS: false}}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {name: billing}
