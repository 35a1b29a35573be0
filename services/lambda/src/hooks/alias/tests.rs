use tack_testkit::{HookTest, json};

use super::*;

/// `held` has the ID and the account of each statement. The spec wants `ci` for account 2.
fn calls(held: &[(&str, u8)]) -> Vec<String> {
    let statement =
        |(id, account): &(&str, u8)| json!({"Sid": id, "Principal": {"AWS": format!("arn:aws:iam::{account}:root")}});
    let policy = json!({"Statement": held.iter().map(statement).collect::<Vec<_>>()});
    let mut record = json!({"functionName": "resize", "name": "live", "access": {"policy": policy.to_string()}});
    record["statements"] = json!(policy::as_permissions(&policy::parse(&convert(&record).unwrap()).unwrap()));
    let spec = json!({"permissions": [{"statementID": "ci", "principal": "2"}]});
    let named = |call: Call| match call.input {
        Input::AddPermission(it) => format!("+{}", it.statement_id.or_empty()),
        Input::RemovePermission(it) => format!("-{}", it.statement_id.or_empty()),
        other => panic!("{other:?}"),
    };
    HookTest::<Alias>::new(crate::CONTROLLER, spec).update(record).unwrap().into_iter().map(named).collect()
}

#[test]
fn a_statement_is_replaced_behind_a_stand_in_and_a_strangers_stays() {
    assert_eq!(calls(&[("ci", 1), ("theirs", 9)]), ["+tack-next-ci", "-ci", "+ci", "-tack-next-ci"]);
    assert!(calls(&[("ci", 2), ("theirs", 9)]).is_empty());
}

#[test]
fn a_replacement_that_was_cut_short_is_finished() {
    assert_eq!(calls(&[("ci", 1), ("tack-next-ci", 2)]), ["-ci", "+ci", "-tack-next-ci"]);
    assert_eq!(calls(&[("tack-next-ci", 2)]), ["+ci", "-tack-next-ci"]);
    assert_eq!(calls(&[("ci", 2), ("tack-next-ci", 2)]), ["-tack-next-ci"]);
    assert_eq!(calls(&[("ci", 1), ("tack-next-ci", 3)])[..2], ["-tack-next-ci", "+tack-next-ci"]);
}
