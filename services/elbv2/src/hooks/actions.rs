//! The one form in which the actions of listeners and rules are compared and sent: without what AWS adds to them.

use tack_runtime::hooks::{OrEmpty, Refusal, Side};

use super::drop_default;
use crate::shapes::Action;

/// OIDC and Cognito have the same defaults, in structures of their own.
macro_rules! drop_session_defaults {
    ($config:ident) => {
        drop_default(&mut $config.scope, "openid");
        drop_default(&mut $config.session_cookie_name, "AWSELBAuthSessionCookie");
        drop_default(&mut $config.on_unauthenticated_request, "authenticate");
        $config.session_timeout.take_if(|seconds| *seconds == 7 * 24 * 3600);
    };
}

pub fn plain(mut actions: Vec<Action>, side: Side) -> Result<Vec<Action>, Refusal> {
    for action in &mut actions {
        name_groups_once(action, side)?;
        if let Some(redirect) = &mut action.redirect_config {
            drop_default(&mut redirect.protocol, "#{protocol}");
            drop_default(&mut redirect.host, "#{host}");
            drop_default(&mut redirect.port, "#{port}");
            drop_default(&mut redirect.path, "/#{path}");
            drop_default(&mut redirect.query, "#{query}");
        }
        if let Some(cognito) = &mut action.authenticate_cognito_config {
            drop_session_defaults!(cognito);
        }
        if let Some(oidc) = &mut action.authenticate_oidc_config {
            drop_session_defaults!(oidc);
            oidc.client_secret.take_if(|_| side == Side::Aws);
            // AWS takes exactly one of the two.
            oidc.use_existing_client_secret = oidc.client_secret.is_none().then_some(true);
        }
    }
    Ok(actions)
}

/// AWS shows a single group both ways. The short way is kept where it says all, since every load balancer takes it.
fn name_groups_once(action: &mut Action, side: Side) -> Result<(), Refusal> {
    let Some(mut forward) = action.forward_config.take() else { return Ok(()) };
    forward.target_group_stickiness_config.take_if(|stickiness| stickiness.enabled != Some(true));
    let groups = forward.target_groups.get_or_insert_default();
    if let Some(arn) = action.target_group_arn.take() {
        match &groups[..] {
            [] => groups.push(crate::shapes::TargetGroupTuple { target_group_arn: Some(arn), weight: None }),
            [only] if *only.target_group_arn.or_empty() == arn => {}
            _ if side == Side::Aws => {}
            _ => {
                return Err(Refusal(format!(
                    "forwards to {arn}, but its forwardConfig names other groups; remove one"
                )));
            }
        }
    }
    groups.iter_mut().for_each(|group| group.weight = group.weight.or(Some(1)));
    match &groups[..] {
        [only] if only.weight == Some(1) && forward.target_group_stickiness_config.is_none() => {
            action.target_group_arn.clone_from(&only.target_group_arn);
        }
        _ => action.forward_config = Some(forward),
    }
    Ok(())
}
