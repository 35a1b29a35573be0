apiVersion: ecr.services.k8s.aws/v1alpha1
kind: RepositoryCreationTemplate
metadata:
  name: cached-images
spec:
  prefix: docker-hub
  appliedFor: [PULL_THROUGH_CACHE]
  description: Keeps the ten newest images
  lifecyclePolicy: |
    {
      "rules": [
        {
          "rulePriority": 1,
          "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 10},
          "action": {"type": "expire"}
        }
      ]
    }
