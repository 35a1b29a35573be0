apiVersion: ecr.services.k8s.aws/v1alpha1
kind: Repository
metadata:
  name: storefront
spec:
  name: shop/storefront
  imageTagMutability: IMMUTABLE
  imageScanningConfiguration:
    scanOnPush: true
  lifecyclePolicy: |
    {
      "rules": [
        {
          "rulePriority": 1,
          "selection": {"tagStatus": "untagged", "countType": "sinceImagePushed", "countUnit": "days", "countNumber": 14},
          "action": {"type": "expire"}
        }
      ]
    }
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
