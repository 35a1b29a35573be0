//! A listener's TLS settings, which come and go with its protocol.

use tack_runtime::hooks::{OrEmpty, PlanError, Refusal, Side};

use super::{actions, drop_default};
use crate::kinds::listener::*;
use crate::shapes::{Action, MutualAuthenticationAttributes};

const NO_ALPN: &str = "None";

impl Hooks for Listener {
    fn plain_actions(value: Vec<Action>, side: Side, _: &Subject<'_>) -> Result<Vec<Action>, Refusal> {
        actions::plain(value, side)
    }

    fn without_none(mut policies: Vec<String>, _: Side, _: &Subject<'_>) -> Result<Vec<String>, Refusal> {
        policies.retain(|policy| policy != NO_ALPN);
        Ok(policies)
    }

    fn without_defaults(
        mut value: MutualAuthenticationAttributes,
        _: Side,
        _: &Subject<'_>,
    ) -> Result<MutualAuthenticationAttributes, Refusal> {
        value.mode.get_or_insert_with(|| "off".into());
        value.ignore_client_certificate_expiry.take_if(|ignores| !*ignores);
        drop_default(&mut value.advertise_trust_store_ca_names, "off");
        Ok(value)
    }

    /// AWS keeps what a call leaves out. It drops the TLS settings with the protocol, and refuses them without it.
    fn fit_protocol(listener: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let (outcome, protocol) = (&listener.outcome, listener.outcome.protocol.or_empty());
        let Some(Input::ModifyListener(input)) = calls.first_mut().map(|call| &mut call.input) else {
            return Ok(calls);
        };
        if !matches!(protocol.as_str(), "HTTPS" | "TLS") {
            input.mutual_authentication.take_if(|it| it.mode.or_empty() == "off");
            return Ok(calls);
        }
        if outcome.certificates.or_empty().is_empty() {
            return Err(PlanError::Refuse(format!(
                "spec.certificates needs a certificate while the protocol is {protocol}"
            )));
        }
        if listener.differs(Field::AlpnPolicy) && outcome.alpn_policy.or_empty().is_empty() {
            input.alpn_policy = Some(vec![NO_ALPN.into()]);
        }
        if listener.differs(Field::Protocol) {
            (input.ssl_policy, input.certificates) = (outcome.ssl_policy.clone(), outcome.certificates.clone());
        }
        Ok(calls)
    }
}
