apiVersion: lambda.services.k8s.aws/v1alpha1
kind: FunctionURLConfig
metadata:
  name: thumbnails-url
spec:
  functionRef:
    from: {name: thumbnails}
  authType: AWS_IAM
  cors:
    allowOrigins: [https://example.com]
    allowMethods: [GET]
