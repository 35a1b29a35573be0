# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: acm
sdk: "1.126.0"
clientHook: configure
dependencies:
  getrandom: "0.4"
  # ACM derives the key that wraps an exported one with HMAC-SHA1.
  pkcs8: {version: "0.11", features: [pem, sha1-insecure]}
# ACM uses these on the caller's behalf, for a private certificate.
permissions: [acm-pca:GetCertificate, acm-pca:IssueCertificate]
rename:
  ResourceRecord.Type: type_

kinds:
  Certificate:
    description: A TLS certificate that ACM issues, or that is imported from Secrets.
    notes:
      - A certificate is requested with DNS validation. Until it is issued, `Ready` is false and names the records to publish, which are also in `status.domainValidations`. `ACK.ResourceSynced` is true meanwhile, so a variable or a FieldExport can take them from there.
      - One that failed, timed out or was revoked stays as it is. Replace the object to request another.
      - If `certificate` is set, it is imported with `privateKey` and `certificateChain`, from Secrets of type `Opaque` or `kubernetes.io/tls`. Certificates that follow the first in `certificate`, as in the `tls.crt` of cert-manager, go into the chain. A new value in any of them is imported once, under the same ARN. So are the values of an object that adopts a certificate, but not of one that ACK made.
      - "`certificateARN` names a certificate to import over. That takes adoption policy `adopt-or-create`, unless it is the object's already."
      - "`exportTo` names a Secret that must exist. The certificate and its chain go under `key`, and the private key under `tls.key`, again after each renewal. The Secret stays when the object goes. A public certificate can be exported only if it was requested so, for which AWS charges."
      - "Tack marks that Secret with the annotation `services.k8s.aws/exported-by: Certificate/<namespace>/<name>`. Without the mark, it writes only if those keys are empty or hold this certificate."
      - A certificate that is in use is not deleted. The object waits, and names the users.
      - An import has no client token, and only the owner tag finds one that was not answered. So each create first reads every certificate of the region.
      - Validation, options, re-imports, key types and the refusal of a delete are tested on Tack's own extensions of moto.
    identity: [{name: arn, created: certificateARN}]
    arn: certificateARN
    create: {operation: RequestCertificate, token: idempotencyToken, hook: create, alternatives: [ImportCertificate]}
    read: {operation: DescribeCertificate, input: {certificateARN: id}, items: certificate}
    reads:
      tags: {operation: ListTagsForCertificate, input: {certificateARN: id}, items: tags}
    list:
      operation: ListCertificates
      # Otherwise only RSA_2048 is listed.
      input:
        includes.keyTypes: {value: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1]}
      items: certificateSummaryList
      key: certificateARN
    findByOwnerTag: scan
    awsManaged: [{managedBy: "*"}]
    delete: {operation: DeleteCertificate, input: {certificateARN: id}, hook: wait_while_in_use}
    tags:
      add: {operation: AddTagsToCertificate, input: {certificateARN: id}}
      remove: {operation: RemoveTagsFromCertificate, input: {certificateARN: id}}
    spec:
      domainName: {fixed: true, required: false, compare: ignoreCase, lateInit: true}
      subjectAlternativeNames: {fixed: true, compare: ignoreCase, read: otherNames}
      domainValidationOptions: {fixed: true, locked: true, writeOnly: true}
      options: {omit: [export, validationMethod]}
      options.certificateTransparencyLoggingPreference: {default: ENABLED}
      certificateAuthorityARN:
        fixed: true
        locked: true
        ref: {to: acmpca/CertificateAuthority, plural: certificateauthorities}
      keyAlgorithm: {fixed: true, locked: true, lateInit: true, normalise: with_underscore}
      certificate: {type: string, secret: true, locked: true, description: "The certificate to import, as PEM."}
      privateKey: {type: string, secret: true, locked: true, description: "Its private key, as PEM and not encrypted."}
      certificateChain: {type: string, secret: true, locked: true, description: "Its chain, as PEM."}
      certificateARN: {fixed: true, locked: true, notImported: true, description: An imported certificate to import over.}
      exportTo:
        type: string
        secret: true
        option: true
        locked: true
        description: Where the certificate and its chain are written. The private key goes under `tls.key` of that Secret.
    status:
      serial: {}
      subject: {}
      issuer: {}
      createdAt: {}
      issuedAt: {}
      importedAt: {}
      status: {}
      revokedAt: {}
      revocationReason: {}
      notBefore: {}
      notAfter: {}
      signatureAlgorithm: {}
      failureReason: {}
      type_: {read: type}
      renewalEligibility: {}
      extendedKeyUsages: {}
      inUseBy: {}
      keyUsages: {}
      renewalSummary: {omit: [domainValidationOptions.httpRedirect]}
      domainValidations: {read: domainValidationOptions, omit: [httpRedirect]}
    update:
      - fields: [options.certificateTransparencyLoggingPreference]
        set: {operation: UpdateCertificateOptions, input: {certificateARN: id}}
      - {fields: [certificate, privateKey, certificateChain], omitToClear: [certificateChain], hook: import_again}
    state:
      path: status
      ready: [ISSUED]
      awaiting: [PENDING_VALIDATION]
      # Another import brings these back.
      impaired: [EXPIRED, INACTIVE]
      failed: [FAILED, REVOKED, VALIDATION_TIMED_OUT]
      reason: [failureReason, revocationReason, missingRecords]
    # Validation can take three days.
    pollSeconds: 60
    errors:
      notFound: [ResourceNotFoundException]
      busy: [ConflictException, InvalidStateException, RequestInProgressException, ResourceInUseException]
      terminal:
        - InvalidArnException
        - InvalidDomainValidationOptionsException
        - InvalidParameterException
        - InvalidTagException
        - TagPolicyException
        - TooManyTagsException
        - ValidationException
    hooks:
      identify: identify
      observe: observe
      provides: {otherNames: list of string, missingRecords: string}
      adjust: adjust
      export: {hook: export, operation: ExportCertificate, field: exportTo, version: serial}
    cloudFormation:
      type: "AWS::CertificateManager::Certificate"
      differences:
        - {in: ["route53:ChangeResourceRecordSets"], because: "Tack shows the validation records, and does not publish them."}
