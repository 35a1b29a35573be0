apiVersion: route53.services.k8s.aws/v1alpha1
kind: RecordSet
metadata:
  name: shop-www
spec:
  hostedZoneRef:
    from:
      name: shop-zone
  name: www
  recordType: A
  setIdentifier: blue
  weight: 100
  ttl: 300
  resourceRecords:
    - value: 192.0.2.10
    - value: 192.0.2.11
