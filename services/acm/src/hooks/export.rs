//! A certificate and its private key, as a TLS Secret holds them.

use pkcs8::{EncryptedPrivateKeyInfoRef, LineEnding, SecretDocument};
use tack_runtime::hooks::{Export, OrEmpty, Refusal, blob};

use crate::kinds::certificate::ExportCertificate;

const PRIVATE_KEY: &str = "tls.key";

/// ACM hands out a key only under a passphrase. This one is used once, and kept nowhere.
pub fn plan(arn: String, key: &str) -> Result<Export, Refusal> {
    if key == PRIVATE_KEY {
        return Err(Refusal(format!("spec.exportTo.key cannot be {PRIVATE_KEY}, where the private key goes")));
    }
    let mut random = [0; 16];
    getrandom::fill(&mut random)
        .map_err(|cause| Refusal(format!("spec.exportTo: no passphrase can be made: {cause}")))?;
    let (passphrase, key) = (format!("{:032x}", u128::from_le_bytes(random)), key.to_owned());
    let input = ExportCertificate { certificate_arn: Some(arn), passphrase: Some(blob(&passphrase)) };
    Ok(Export::new(input, move |reply| {
        let private = decrypted(reply.private_key.or_empty(), &passphrase)
            .map_err(|cause| Refusal(format!("spec.exportTo: the exported key cannot be decrypted: {cause}")))?;
        let (mut public, chain) = (reply.certificate.unwrap_or_default(), reply.certificate_chain.or_empty());
        if !public.ends_with('\n') && !chain.is_empty() {
            public.push('\n');
        }
        Ok([(key, public + chain), (PRIVATE_KEY.into(), private)].into())
    }))
}

fn decrypted(pem: &str, passphrase: &str) -> pkcs8::Result<String> {
    let (_, wrapped) = SecretDocument::from_pem(pem.trim())?;
    let key = EncryptedPrivateKeyInfoRef::try_from(wrapped.as_bytes())?.decrypt(passphrase)?;
    Ok(key.to_pem("PRIVATE KEY", LineEnding::LF)?.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made for this test by `openssl pkcs8 -topk8 -v2 aes-256-cbc -v2prf hmacWithSHA1`, which is ACM's form.
    const WRAPPED: &str = "
-----BEGIN ENCRYPTED PRIVATE KEY-----
MIHdMEgGCSqGSIb3DQEFDTA7MBoGCSqGSIb3DQEFDDANBAjdGa56WHrTiQIBATAd
BglghkgBZQMEASoEECFfTe9Ohlo7LvOo2Sn8omAEgZBhOA+lCD+uYCHuJAGynNYM
I1mb3VHup3YiWt6RvpPl/JktTVB812nURh5aM1fdvT1lkrOnPf8N/AftQA9fhfoG
vEPL+G6XN9iODLkoGqK5vsqBAtHa0UU5hFB3TYb6ada/BSlA9WDk1sSOZt/str6c
Vk+Y9d2YDRjCBOW20fygo49OlnK8WFwNXbVFTayJR+0=
-----END ENCRYPTED PRIVATE KEY-----
";

    #[test]
    fn a_key_that_is_wrapped_as_acm_does_it_opens_only_with_its_passphrase() {
        assert!(decrypted(WRAPPED, "open").unwrap().starts_with("-----BEGIN PRIVATE KEY-----\nMIGHAgEA"));
        assert!(decrypted(WRAPPED, "wrong").is_err() && decrypted("", "open").is_err());
    }

    #[test]
    fn the_certificate_cannot_take_the_place_of_its_key() {
        assert!(plan("arn".into(), PRIVATE_KEY).is_err() && plan("arn".into(), "tls.crt").is_ok());
    }
}
