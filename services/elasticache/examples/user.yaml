apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: User
metadata:
  name: cache-reader
spec:
  userID: reader
  userName: reader
  engine: redis
  accessString: on ~* +@read
  # For passwords, give `passwords: [{name: ..., key: ...}]` instead.
  authenticationMode:
    type: iam
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
