//! A repository's lifecycle policy.

use tack_runtime::hooks::{Refusal, Side};

use super::spellings;
use crate::kinds::repository::*;

impl Hooks for Repository {
    fn rules_by_priority(written: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(spellings::rules_by_priority(written))
    }
}
