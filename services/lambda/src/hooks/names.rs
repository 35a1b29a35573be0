//! Lambda takes a name or an ARN. Both must stand for the same resource.

use tack_runtime::hooks::Scope;

/// The name in an ARN of this account and region, with its qualifier. Any other text stays as it is.
pub fn local(resource: &str, text: &str, scope: &Scope) -> String {
    let Scope { partition, region, account } = scope;
    let partial = text.strip_prefix(&format!("arn:{partition}:lambda:{region}:")).unwrap_or(text);
    partial.strip_prefix(&format!("{account}:{resource}:")).unwrap_or(text).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_arn_of_this_account_and_region_is_shortened() {
        let scope = Scope { account: "123456789012".into(), region: "us-west-2".into(), partition: "aws".into() };
        let local = |text| local("function", text, &scope);
        assert_eq!(local("arn:aws:lambda:us-west-2:123456789012:function:resize:live"), "resize:live");
        assert_eq!(local("123456789012:function:resize"), "resize");
        for other in ["resize", "999999999999:function:resize", "arn:aws:lambda:eu-west-1:123456789012:function:resize"]
        {
            assert_eq!(local(other), other);
        }
    }
}
