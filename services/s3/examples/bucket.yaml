apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: invoices
spec:
  # Bucket names are shared by all accounts, so choose your own.
  name: example-shop-invoices
  versioning:
    status: Enabled
  encryption:
    rules:
      - applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms"}
        bucketKeyEnabled: true
  lifecycle:
    rules:
      - id: old-versions
        status: Enabled
        noncurrentVersionExpiration: {noncurrentDays: 90}
  tagging:
    tagSet:
      - {key: team, value: platform}
      - {key: stage, value: test}
