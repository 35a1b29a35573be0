apiVersion: lambda.services.k8s.aws/v1alpha1
kind: Alias
metadata:
  name: thumbnails-live
spec:
  functionRef:
    from: {name: thumbnails}
  name: live
  functionVersion: $LATEST
  description: What callers invoke
  permissions:
    - statementID: uploads
      action: lambda:InvokeFunction
      principal: s3.amazonaws.com
      sourceARN: arn:aws:s3:::invoices
      sourceAccount: "123456789012"
