//! A TLS Secret holds a certificate and its issuers in one text, and ACM refuses more than one there.
//!
//! Hooks see only placeholders, so the text is split as the call is sent.

use aws_sdk_acm::config::interceptors::BeforeSerializationInterceptorContextMut;
use aws_sdk_acm::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_acm::error::BoxError;
use aws_sdk_acm::operation::import_certificate::ImportCertificateInput;
use aws_sdk_acm::primitives::Blob;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";

#[derive(Debug)]
pub struct SplitChain;

impl Intercept for SplitChain {
    fn name(&self) -> &'static str {
        "SplitChain"
    }

    fn modify_before_serialization(
        &self,
        context: &mut BeforeSerializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        if let Some(input) = context.input_mut().downcast_mut::<ImportCertificateInput>()
            && let Some((own, chain)) = split(&text(input.certificate()), &text(input.certificate_chain()))
        {
            (input.certificate, input.certificate_chain) = (Some(Blob::new(own)), Some(Blob::new(chain)));
        }
        Ok(())
    }
}

fn text(blob: Option<&Blob>) -> String {
    blob.map(|it| String::from_utf8_lossy(it.as_ref()).into_owned()).unwrap_or_default()
}

/// The first certificate of `bundle`, and the chain with the others before it. Nothing if there are no others.
fn split(bundle: &str, chain: &str) -> Option<(String, String)> {
    let (own, issuers) = bundle.split_at(bundle.match_indices(BEGIN).nth(1)?.0);
    let issuers = issuers.split(BEGIN).skip(1).map(|body| format!("{BEGIN}{}\n", body.trim_end()));
    let lacking: String = issuers.filter(|issuer| !chain.contains(issuer.trim_end())).collect();
    Some((own.into(), lacking + chain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_issuer_ends_up_in_the_chain_once() {
        let pem = |names: &str| names.chars().map(|it| format!("{BEGIN}\n{it}\n-----END\n")).collect::<String>();
        assert_eq!(split(&pem("a"), &pem("b")), None);
        for (bundle, chain) in [("abc", ""), ("ab", "c"), ("abc", "c"), ("ab", "bc")] {
            assert_eq!(split(&pem(bundle), &pem(chain)), Some((pem("a"), pem("bc"))));
        }
    }
}
