apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBClusterEndpoint
metadata:
  name: catalog-analytics
spec:
  dbClusterEndpointIdentifier: catalog-analytics
  dbClusterIdentifierRef:
    from: {name: catalog-db}
  endpointType: READER
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
