apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fieldexports.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: FieldExport
    listKind: FieldExportList
    plural: fieldexports
    singular: fieldexport
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Source
          type: string
          jsonPath: .spec.from.resource.name
        - name: Path
          type: string
          jsonPath: .spec.from.path
        - name: Target
          type: string
          jsonPath: .spec.to.name
        - name: Problem
          type: string
          jsonPath: .status.conditions[0].message
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: Keeps one key of a ConfigMap or Secret equal to a value taken from an AWS object.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: Which value is copied, and where to.
              type: object
              required: [from, to]
              properties:
                from:
                  description: The value to copy.
                  type: object
                  required: [path, resource]
                  properties:
                    path:
                      description: >-
                        A jq filter over the whole source, such as `.status.vpcID`. Its first result must be a
                        string, a boolean or an integer. Under `.spec` it also sees the defaults that AWS chose.
                      type: string
                    resource:
                      description: The source, which must be in the export's namespace.
                      type: object
                      required: [group, kind, name]
                      properties:
                        group:
                          description: The source's API group, such as `ec2.services.k8s.aws`.
                          type: string
                        kind:
                          description: The source's kind, such as `VPC`.
                          type: string
                        name:
                          description: The source's name.
                          type: string
                to:
                  description: The ConfigMap or Secret that receives the value. It must already exist.
                  type: object
                  required: [kind, name]
                  properties:
                    key:
                      description: The key to write. The default is `<export namespace>.<export name>`.
                      type: string
                    kind:
                      description: Whether the target is a ConfigMap or a Secret.
                      type: string
                      enum: [configmap, secret]
                    name:
                      description: The target's name.
                      type: string
                    namespace:
                      description: >-
                        The target's namespace. Any but the export's own needs `--enable-cross-namespace`.
                      type: string
            status:
              description: How the last attempt went.
              type: object
              required: [conditions]
              properties:
                conditions:
                  description: What keeps the value from being exported. Empty after a success.
                  type: array
                  items:
                    type: object
                    required: [status, type]
                    properties:
                      lastTransitionTime:
                        description: When this was first reported.
                        type: string
                        format: date-time
                      message:
                        description: What is wrong.
                        type: string
                      reason:
                        description: Further detail, where there is any.
                        type: string
                      status:
                        description: '`True`, `False` or `Unknown`.'
                        type: string
                      type:
                        description: '`ACK.Terminal` if the export needs an edit, otherwise `ACK.Recoverable`.'
                        type: string
