read:
  endpoint: {call: get_endpoint_attributes, with: {EndpointArn: $status.endpointARN}, take: Attributes}

created:
  endpoint: {Token: $spec.token, CustomUserData: The tablet at the till, Enabled: "true"}

drift:
  - {call: set_endpoint_attributes, with: {EndpointArn: $status.endpointARN, Attributes: {CustomUserData: Lost}}}

fixed:
  - {platformApplicationRef: null, platformApplicationARN: "arn:aws:sns:us-west-2:123456789012:app/GCM/other"}

edits:
  - spec: {token: a-refreshed-token, customUserData: The spare tablet, enabled: "false"}
    shows:
      endpoint: {Token: a-refreshed-token, CustomUserData: The spare tablet, Enabled: "false"}
  - spec: {customUserData: null, enabled: null}
    shows:
      endpoint: {Token: a-refreshed-token, CustomUserData: null, Enabled: "true"}

adopt: {arn: $status.endpointARN}
