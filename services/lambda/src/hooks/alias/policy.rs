//! Reads an alias's policy back into the inputs that made its statements.

use serde_json::Value;
use tack_runtime::hooks::OrEmpty;

use crate::kinds::alias::Record;
pub use crate::shapes::AddPermissionRequest as Statement;

/// Goes before a statement's ID, in the ID of its stand-in.
pub const NEXT: &str = "tack-next-";

pub fn find<'s>(statements: &'s [Statement], id: &str) -> Option<&'s Statement> {
    statements.iter().find(|statement| statement.statement_id.or_empty() == id)
}

/// Lambda stores an account's ID as the ARN of its root.
pub fn short_principal(principal: &str) -> String {
    let account = principal.strip_suffix(":root").and_then(|arn| arn.split_once(":iam::"));
    account.map_or(principal, |(_, account)| account).into()
}

pub fn parse(record: &Record) -> Result<Vec<Statement>, serde_json::Error> {
    let Some(text) = &record.access.or_empty().policy else { return Ok(Vec::new()) };
    let policy: Value = serde_json::from_str(text)?;
    Ok(policy["Statement"].as_array().into_iter().flatten().filter_map(statement).collect())
}

fn statement(held: &Value) -> Option<Statement> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let condition = |key: &str| {
        let mut tests = held["Condition"].as_object()?.values().filter_map(Value::as_object).flatten();
        text(tests.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1)
    };
    let principal = &held["Principal"];
    let principal = [principal, &principal["Service"], &principal["AWS"]].into_iter().find_map(Value::as_str);
    Some(Statement {
        statement_id: Some(text(&held["Sid"])?),
        action: text(&held["Action"]),
        principal: principal.map(short_principal),
        source_arn: condition("aws:SourceArn"),
        source_account: condition("aws:SourceAccount"),
        principal_org_id: condition("aws:PrincipalOrgID"),
        event_source_token: condition("lambda:EventSourceToken"),
        function_url_auth_type: condition("lambda:FunctionUrlAuthType"),
        ..Default::default()
    })
}

/// A statement with a stand-in differs from any spec, so that a replacement that was cut short is finished.
pub fn as_permissions(held: &[Statement]) -> Vec<Statement> {
    let shown = |statement: &Statement| {
        let id = statement.statement_id.or_empty();
        let own = id.strip_prefix(NEXT).unwrap_or(id);
        let revision_id = find(held, &format!("{NEXT}{own}")).map(|_| "being replaced".into());
        let is_listed = own != id && find(held, own).is_some();
        (!is_listed).then(|| Statement { statement_id: Some(own.into()), revision_id, ..statement.clone() })
    };
    held.iter().filter_map(shown).collect()
}
