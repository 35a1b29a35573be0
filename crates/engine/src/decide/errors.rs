//! What a failed write means for its object.

use tack_api::description::Kind;

use crate::interface::ErrorClass;
use crate::observe::read::CallFailure;
use crate::report::Problem;
use crate::values::bind::is_one_of;

/// `is_unseen` says that the resource was created a moment ago, and that no read has shown it yet.
pub(crate) fn problem_of(kind: &Kind, failure: &CallFailure, is_unseen: bool) -> Problem {
    let (error, message) = (&failure.error, failure.to_string());
    // The first writes can reach a part of AWS that has not heard of the create.
    let is_too_early = is_unseen && is_one_of(error, &kind.read.empty_on);
    if error.class != ErrorClass::Rejected || is_one_of(error, &kind.errors.retry) {
        Problem::Failed(message)
    } else if is_one_of(error, &kind.errors.busy) || is_too_early {
        Problem::Busy(message)
    } else if error.code == "InvalidSpec" {
        Problem::Refused(message)
    } else if is_one_of(error, &kind.errors.terminal) {
        Problem::Rejected(message)
    } else {
        Problem::Failed(message)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::interface::AwsError;

    #[test]
    fn only_a_definite_rejection_is_judged_by_its_code() {
        let errors = json!({"busy": [{"code": "InUse"}], "terminal": [{"code": "Invalid*"}], "retry": [{"code": "InvalidRole"}]});
        let kind =
            serde_json::from_value(json!({"errors": errors, "read": {"emptyOn": [{"code": "NotFound"}]}})).unwrap();
        type Expected = fn(String) -> Problem;
        let cases: [(_, _, _, Expected); 7] = [
            ("InvalidValue", ErrorClass::Rejected, false, Problem::Rejected),
            ("InvalidValue", ErrorClass::Unknown, false, Problem::Failed),
            ("InvalidRole", ErrorClass::Rejected, false, Problem::Failed),
            ("InvalidSpec", ErrorClass::Rejected, false, Problem::Refused),
            ("InUse", ErrorClass::Rejected, false, Problem::Busy),
            ("NotFound", ErrorClass::Rejected, true, Problem::Busy),
            ("NotFound", ErrorClass::Rejected, false, Problem::Failed),
        ];
        for (code, class, is_unseen, expected) in cases {
            let error = AwsError { code: code.into(), message: String::new(), class };
            let failure = CallFailure { operation: "Write".into(), error };
            assert_eq!(problem_of(&kind, &failure, is_unseen), expected(failure.to_string()), "{code}");
        }
    }
}
