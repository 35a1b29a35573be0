apiVersion: lambda.services.k8s.aws/v1alpha1
kind: Version
metadata:
  name: thumbnails-launch
spec:
  functionRef:
    from: {name: thumbnails}
  description: The first release
