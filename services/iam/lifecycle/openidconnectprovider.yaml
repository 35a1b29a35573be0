read:
  provider: {call: get_open_id_connect_provider, with: {OpenIDConnectProviderArn: $status.ackResourceMetadata.arn}}
tags: provider.Tags

created:
  provider:
    Url: tokens.example.com
    ClientIDList: [sts.amazonaws.com]
    ThumbprintList: ["0123456789abcdef0123456789abcdef01234567"]

drift:
  - call: add_client_id_to_open_id_connect_provider
    with: {OpenIDConnectProviderArn: $status.ackResourceMetadata.arn, ClientID: stranger}

fixed:
  - {url: "https://other.example.com"}

edits:
  - spec:
      clientIDs: [deploy, release]
      thumbprints: [fedcba9876543210fedcba9876543210fedcba98]
    shows:
      provider: {ClientIDList: [deploy, release], ThumbprintList: [fedcba9876543210fedcba9876543210fedcba98]}
  # IAM cannot be left without a thumbprint, so the last one stays.
  - spec: {clientIDs: null, thumbprints: null}
    shows:
      provider: {ClientIDList: [], ThumbprintList: [fedcba9876543210fedcba9876543210fedcba98]}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {arn: $status.ackResourceMetadata.arn}
