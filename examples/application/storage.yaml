# Bucket names are shared by all accounts, so this one holds the account and the region.
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: shop-invoices
spec:
  name: shop-invoices-$(aws.accountID)-$(aws.region)
  versioning:
    status: Enabled
  publicAccessBlock:
    blockPublicACLs: true
    blockPublicPolicy: true
    ignorePublicACLs: true
    restrictPublicBuckets: true
