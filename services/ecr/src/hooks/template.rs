//! A template's prefix and lifecycle policy.

use tack_runtime::hooks::{Refusal, Side};

use super::spellings;
use crate::kinds::repository_creation_template::*;

impl Hooks for RepositoryCreationTemplate {
    fn rules_by_priority(written: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(spellings::rules_by_priority(written))
    }

    fn without_slash(prefix: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(spellings::without_slash(&prefix))
    }
}
