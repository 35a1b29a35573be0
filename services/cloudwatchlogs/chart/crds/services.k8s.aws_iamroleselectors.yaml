apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: iamroleselectors.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: IAMRoleSelector
    listKind: IAMRoleSelectorList
    plural: iamroleselectors
    singular: iamroleselector
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Role
          type: string
          jsonPath: .spec.arn
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: >-
            Chooses the IAM role under which matching objects are managed. It needs the feature gate
            `IAMRoleSelector`. An object that several selectors match is refused.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The role, and the tests that an object must all pass. A test that is left out passes.
              type: object
              required: [arn]
              properties:
                arn:
                  description: The role that the controller assumes.
                  type: string
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable once set
                namespaceSelector:
                  description: Tests the object's namespace.
                  type: object
                  required: [names]
                  properties:
                    labelSelector:
                      description: Tests the namespace's labels.
                      type: object
                      required: [matchLabels]
                      properties:
                        matchLabels:
                          description: Labels that the namespace must all have.
                          type: object
                          additionalProperties:
                            type: string
                    names:
                      description: The namespaces that pass. An empty list passes all.
                      type: array
                      items:
                        type: string
                resourceLabelSelector:
                  description: Tests the object's labels.
                  type: object
                  required: [matchLabels]
                  properties:
                    matchLabels:
                      description: Labels that the object must all have.
                      type: object
                      additionalProperties:
                        type: string
                resourceTypeSelector:
                  description: The object must be of one of these types. An empty string stands for any value.
                  type: array
                  items:
                    type: object
                    required: [group, kind, version]
                    properties:
                      group:
                        description: An API group, such as `iam.services.k8s.aws`.
                        type: string
                      kind:
                        description: A kind, such as `Role`.
                        type: string
                      version:
                        description: An API version, such as `v1alpha1`.
                        type: string
            status:
              description: Unused.
              type: object
