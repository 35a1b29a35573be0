# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Certificate:
    fields:
      # It names a certificate that may be anybody's.
      certificateARN: {}
      # A private authority signs any name, without validation.
      certificateAuthorityARN: {}
      # A domain that the account has validated once needs no new proof, so this would hand out a key for it.
      exportTo: {}
