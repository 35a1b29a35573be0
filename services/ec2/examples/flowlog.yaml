apiVersion: ec2.services.k8s.aws/v1alpha1
kind: FlowLog
metadata:
  name: rejected-traffic
spec:
  resourceType: VPC
  resourceID: vpc-0123456789abcdef0 # This field has no Ref: use the ID of one of your VPCs.
  trafficType: REJECT
  logDestinationType: s3
  logDestination: arn:aws:s3:::flow-logs
  destinationOptions:
    fileFormat: parquet
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
