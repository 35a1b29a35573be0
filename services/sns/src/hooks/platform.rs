//! The fields of applications and endpoints that SNS shows only within their ARNs.

use tack_runtime::hooks::{Refusal, Side};

use crate::kinds::{platform_application as application, platform_endpoint as endpoint};

impl application::Hooks for application::PlatformApplication {
    /// The ARN ends in `app/<platform>/<name>`.
    fn platform_in_arn(text: String, side: Side, _: &application::Subject<'_>) -> Result<String, Refusal> {
        Ok(text.split('/').nth(1).filter(|_| side == Side::Aws).unwrap_or(&text).into())
    }
}

impl endpoint::Hooks for endpoint::PlatformEndpoint {
    /// The ARN ends in `endpoint/<platform>/<application>/<ID>`.
    fn application_in_arn(text: String, side: Side, _: &endpoint::Subject<'_>) -> Result<String, Refusal> {
        Ok(match text.rsplit_once('/') {
            Some((parent, _)) if side == Side::Aws => parent.replacen(":endpoint/", ":app/", 1),
            _ => text,
        })
    }
}
