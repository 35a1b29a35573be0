//! A certificate, which is either requested or imported.

use std::collections::BTreeSet;

use tack_runtime::hooks::{CallFailure, Export, OrEmpty, PlanError, Reader, Refusal, Side, blob};

use crate::kinds::certificate::*;

impl Hooks for Certificate {
    async fn identify(_: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        Ok(spec.certificate_arn.into_iter().map(|arn| Id { arn }).collect())
    }

    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let open = record.domain_validation_options.or_empty().iter();
        let open = open.filter(|it| it.validation_status.or_empty() == "PENDING_VALIDATION");
        // A name and its wildcard share a record.
        let records: BTreeSet<_> = open
            .filter_map(|it| it.resource_record.as_ref())
            .map(|it| format!("{} CNAME {}", it.name.or_empty(), it.value.or_empty()))
            .collect();
        let missing_records = (record.status.or_empty() == "PENDING_VALIDATION" && !records.is_empty())
            .then(|| format!("it is issued once DNS has {}", Vec::from_iter(records).join(" and ")));
        let mut other_names = record.subject_alternative_names;
        drop_name(&mut other_names, record.domain_name.or_empty());
        Ok(Some(Provided { other_names, missing_records }))
    }

    fn adjust(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        let observed = adjustment.observed.or_empty();
        let main_name = spec.domain_name.as_ref().unwrap_or(observed.domain_name.or_empty());
        drop_name(&mut spec.subject_alternative_names, main_name);
        // ACK copies in the options of an imported certificate, which could never be reset.
        if spec.certificate.is_some() && spec.options == observed.options {
            spec.options = None;
        }
        let problem = match (&spec.certificate, &spec.private_key) {
            (Some(_), None) => "spec.privateKey is required with spec.certificate",
            (None, Some(_)) => "spec.certificate is required with spec.privateKey",
            (None, _) if spec.certificate_chain.is_some() => "spec.certificate is required with spec.certificateChain",
            (Some(_), _) if spec.export_to.is_some() => "spec.exportTo: ACM does not export an imported certificate",
            _ => return Ok(()),
        };
        Err(Refusal(problem.into()))
    }

    /// ACM takes `RSA_2048`, and shows `RSA-2048`.
    fn with_underscore(algorithm: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(algorithm.replace('-', "_"))
    }

    fn create(creation: &Creation<'_>, mut request: RequestCertificate) -> Result<Input, PlanError> {
        let spec = &creation.spec;
        if let Some(arn) = &spec.certificate_arn {
            return Err(PlanError::Refuse(format!("spec.certificateARN: {arn} does not exist")));
        }
        match (&spec.certificate, &spec.domain_name) {
            (Some(_), _) if request == RequestCertificate::default() => Ok(import(spec, None).into()),
            (Some(_), _) => Err(PlanError::Refuse(
                "spec.certificate is imported, so the spec cannot have domainName, subjectAlternativeNames, \
                 domainValidationOptions, keyAlgorithm, options or certificateAuthorityARN"
                    .into(),
            )),
            (None, None) => Err(PlanError::Refuse("spec.domainName or spec.certificate is required".into())),
            (None, Some(_)) => {
                request.validation_method = Some("DNS".into());
                // A private certificate can always be exported, and takes no such option.
                if spec.export_to.is_some() && spec.certificate_authority_arn.is_none() {
                    request.options.get_or_insert_default().export = Some("ENABLED".into());
                }
                Ok(request.into())
            }
        }
    }

    fn import_again(certificate: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (spec, arn) = (&certificate.wanted, &certificate.id.arn);
        if spec.certificate.is_none() || spec.private_key.is_none() {
            return Ok(Vec::new());
        }
        if certificate.record.r#type.as_ref().is_some_and(|it| it != "IMPORTED") {
            return Err(PlanError::Refuse(format!("spec.certificate cannot replace {arn}, which ACM issued")));
        }
        Ok(vec![Call::new(import(spec, Some(arn.clone())))])
    }

    fn wait_while_in_use(certificate: &Resource<'_>, calls: Vec<Call>) -> Planned {
        match &certificate.record.in_use_by.or_empty()[..] {
            [] => Ok(calls),
            users => Err(PlanError::Wait(format!("deletion waits while it is in use by {}", users.join(", ")))),
        }
    }

    fn export(id: Id, key: &str) -> Result<Export, Refusal> {
        super::export::plan(id.arn, key)
    }
}

fn import(spec: &Spec, certificate_arn: Option<String>) -> ImportCertificate {
    let [certificate, private_key, certificate_chain] =
        [&spec.certificate, &spec.private_key, &spec.certificate_chain].map(|secret| secret.as_deref().map(blob));
    ImportCertificate { certificate_arn, certificate, private_key, certificate_chain, tags: None }
}

/// ACM lists the main name among the alternative ones, whether or not it was asked to.
fn drop_name(names: &mut Option<Vec<String>>, main_name: &str) {
    names.iter_mut().for_each(|names| names.retain(|name| !name.eq_ignore_ascii_case(main_name)));
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn certificate(spec: Value) -> HookTest<Certificate> {
        HookTest::new(crate::CONTROLLER, spec)
    }

    #[test]
    fn a_request_is_validated_by_dns_and_needs_a_name() {
        let spec = json!({"domainName": "a.test", "subjectAlternativeNames": ["A.test", "b.test"], "keyAlgorithm": "RSA-2048"});
        let expected = RequestCertificate {
            domain_name: Some("a.test".into()),
            subject_alternative_names: Some(vec!["b.test".into()]),
            key_algorithm: Some("RSA_2048".into()),
            validation_method: Some("DNS".into()),
            ..Default::default()
        };
        let Input::RequestCertificate(sent) = certificate(spec).create().unwrap().remove(0).input else {
            panic!("no request")
        };
        assert_eq!(RequestCertificate { tags: None, ..sent }, expected);
        assert!(matches!(certificate(json!({})).create(), Err(PlanError::Refuse(_))));
    }

    #[test]
    fn only_an_imported_certificate_is_imported_over() {
        let spec = json!({"certificate": "a placeholder", "privateKey": "another"});
        let calls = certificate(spec.clone()).update(json!({"certificateARN": "a", "type": "IMPORTED"})).unwrap();
        assert!(matches!(&calls[0].input, Input::ImportCertificate(it) if it.certificate_arn.or_empty() == "a"));
        let issued = certificate(spec).update(json!({"certificateARN": "a", "type": "AMAZON_ISSUED"}));
        assert!(matches!(issued, Err(PlanError::Refuse(_))));
    }

    #[test]
    fn a_delete_waits_for_the_users_and_names_them() {
        let delete = |users: Value| certificate(json!({})).delete(json!({"certificateARN": "a", "inUseBy": users}));
        assert!(matches!(delete(json!(["balancer"])), Err(PlanError::Wait(why)) if why.contains("balancer")));
        assert_eq!(delete(json!([])).unwrap().len(), 1);
    }
}
