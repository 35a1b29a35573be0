apiVersion: kms.services.k8s.aws/v1alpha1
kind: Grant
metadata:
  name: support-decrypts
spec:
  keyRef:
    from:
      name: customer-data
  granteePrincipal: arn:aws:iam::123456789012:role/support
  operations: [Decrypt, DescribeKey]
  constraints:
    encryptionContextSubset:
      purpose: support
