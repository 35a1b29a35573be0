read:
  certificate: {call: describe_certificate, with: &it {CertificateArn: $status.ackResourceMetadata.arn}, take: Certificate}
  labels: {call: list_tags_for_certificate, with: *it, take: Tags}
tags: labels

created:
  certificate:
    Status: ISSUED
    Serial: $status.serial
    SubjectAlternativeNames: [shop.example.com, "*.shop.example.com"]
    KeyAlgorithm: EC-prime256v1

drift:
  - {call: add_tags_to_certificate, with: {CertificateArn: $status.ackResourceMetadata.arn, Tags: [{Key: team, Value: other}]}}

fixed:
  - {domainName: other.example.com}
  - {subjectAlternativeNames: [other.example.com]}

edits:
  - spec:
      options: {certificateTransparencyLoggingPreference: DISABLED}
      tags: [{key: stage, value: test}]
    shows: {certificate.Options.CertificateTransparencyLoggingPreference: DISABLED}
  - spec: {options: null, tags: null}
    shows: {certificate.Options.CertificateTransparencyLoggingPreference: ENABLED}

adopt: {arn: $status.ackResourceMetadata.arn}

untested:
  certificate: &secret The API server refuses an edit. test_acm.py changes what the Secret holds.
  privateKey: *secret
  certificateChain: *secret
