apiVersion: iam.services.k8s.aws/v1alpha1
kind: ServiceLinkedRole
metadata:
  name: autoscaling
spec:
  awsServiceName: autoscaling.amazonaws.com
  customSuffix: reports
  description: Scales the report builders
