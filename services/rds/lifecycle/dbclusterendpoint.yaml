objects:
  - apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {name: catalog-reader}
    spec:
      dbInstanceIdentifier: catalog-reader
      dbClusterRef: {from: {name: catalog-db}}
      engine: aurora-postgresql
      dbInstanceClass: db.serverless

read:
  endpoint:
    call: describe_db_cluster_endpoints
    with: {DBClusterEndpointIdentifier: catalog-analytics}
    take: "DBClusterEndpoints[0]"
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  endpoint: {DBClusterIdentifier: catalog, CustomEndpointType: READER}

drift:
  - {call: modify_db_cluster_endpoint, with: {DBClusterEndpointIdentifier: catalog-analytics, EndpointType: ANY}}

fixed:
  - {dbClusterIdentifierRef: null, dbClusterIdentifier: other}

edits:
  - spec: {endpointType: any, staticMembers: [Catalog-Reader]}
    shows: {endpoint: {CustomEndpointType: ANY, StaticMembers: [catalog-reader]}}
  - spec: {staticMembers: null, excludedMembers: [catalog-reader]}
    shows: {endpoint: {StaticMembers: [], ExcludedMembers: [catalog-reader]}}
  - spec: {excludedMembers: null}
    shows: {endpoint.ExcludedMembers: []}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {dbClusterEndpointIdentifier: catalog-analytics, dbClusterIdentifier: catalog}
