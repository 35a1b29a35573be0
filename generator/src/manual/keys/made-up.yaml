# Examples for the keys that no service uses. A real use takes the place of one of these.
# The file has the shape of hints, and is not checked against a model.
format: 2
service: widgets
modelFile: models/widgets.json
runtime: ../tack
ackOnlyKinds: [Gadget]
kinds:
  Index:
    plural: indices
    accept: [spec.options.retentionDays]
    identity: [{name: name}]
    create: {operation: CreateIndex}
    read: {operation: GetIndex}
    spec:
      name: {compare: plain}
      encrypted: {read: kmsKeyID, via: isSet}
    tags: {add: TagResource, remove: UntagResource, mayBeDropped: true}
    delete: {operation: DeleteIndex}
