read:
  config:
    call: describe_identity_provider_config
    with: {clusterName: apps, identityProviderConfig: {type: oidc, name: staff}}
    take: identityProviderConfig.oidc
tags: config.tags

created:
  config:
    status: ACTIVE
    identityProviderConfigArn: $status.ackResourceMetadata.arn
    issuerUrl: https://login.example.com
    clientId: kubernetes
    usernameClaim: email
    groupsClaim: groups
    groupsPrefix: "staff:"
    requiredClaims: {hd: example.com}

drift:
  - {call: untag_resource, with: {resourceArn: $status.ackResourceMetadata.arn, tagKeys: [team]}}

fixed:
  - {oidc: {clientID: other}}

# The CRD lets tags be removed and added, but not changed.
edits:
  - spec: {tags: null}
  - spec: {tags: {team: payments}}

adopt: {clusterName: apps, identityProviderConfigName: staff}
