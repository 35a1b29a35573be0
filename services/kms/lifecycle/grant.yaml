read:
  grants: {call: list_grants, with: {KeyId: $Key/customer-data.status.keyID}, take: Grants}

created:
  grants:
    - GrantId: $status.grantID
      GranteePrincipal: arn:aws:iam::123456789012:role/support
      Operations: [Decrypt, DescribeKey]
      Constraints: {EncryptionContextSubset: {purpose: support}}

fixed:
  - {operations: [Decrypt]}
  - {granteePrincipal: "arn:aws:iam::123456789012:role/other"}
  - {name: named-later}

adopt: {keyID: $Key/customer-data.status.keyID, grantID: $status.grantID}
