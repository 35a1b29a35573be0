//! How a user signs in, which a spec can say in three ways.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use super::access_string;
use crate::kinds::user::*;
use crate::shapes::AuthenticationMode;

const NO_PASSWORD: &str = "no-password-required";
const PASSWORD: &str = "password";

impl Hooks for User {
    /// A reply spells one mode otherwise than a call does.
    async fn observe(_: Reader<'_>, _: Id, user: Record) -> Result<Option<Provided>, CallFailure> {
        let mode = user.authentication.and_then(|it| it.r#type);
        Ok(Some(Provided { mode: mode.map(|mode| if mode == "no-password" { NO_PASSWORD.into() } else { mode }) }))
    }

    fn adjust(spec: &mut Spec, Adjustment { observed, .. }: &Adjustment<'_>) -> Result<(), Refusal> {
        let Some(held) = observed else { return Ok(()) };
        if access_string::grant_the_same(spec.access_string.or_empty(), held.access_string.or_empty()) {
            spec.access_string.clone_from(&held.access_string);
        }
        // Passwords are never read, so this is what notices that they were turned off.
        if passwords(spec).is_some() {
            spec.authentication_mode.get_or_insert_default().r#type.get_or_insert_with(|| PASSWORD.into());
        }
        Ok(())
    }

    fn authenticate(Resource { id, wanted, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (mode, passwords) = (wanted.authentication_mode.or_empty().r#type.clone(), passwords(wanted));
        let mut input = ModifyUser { user_id: Some(id.user_id.clone()), ..Default::default() };
        match (mode.as_deref(), passwords.is_some(), wanted.no_password_required) {
            (None, false, Some(true)) => input.no_password_required = Some(true),
            (Some(PASSWORD), true, None | Some(false))
            | (Some(NO_PASSWORD), false, None | Some(true))
            | (Some("iam"), false, None | Some(false)) => {
                input.authentication_mode = Some(AuthenticationMode { r#type: mode, passwords });
            }
            _ => {
                return Err(PlanError::Refuse(
                    "spec.passwords, spec.noPasswordRequired and spec.authenticationMode must together say one way to \
                     sign in: with passwords, with IAM, or without a password"
                        .into(),
                ));
            }
        }
        Ok(vec![Call::new(input)])
    }
}

fn passwords(spec: &Spec) -> Option<Vec<String>> {
    let all = [spec.passwords.or_empty().as_slice(), spec.authentication_mode.or_empty().passwords.or_empty()].concat();
    (!all.is_empty()).then_some(all)
}
