//! What is wrong in the manifests, collected so that one run reports it all.

use crate::output::count;
use crate::{Error, Result};

/// Looking stops here: each further problem would cost a search for its line and for a name that is near.
pub const MOST_PROBLEMS: usize = 100;

#[derive(Default)]
pub struct Problems(Vec<String>);

impl Problems {
    pub fn room(&self) -> usize {
        MOST_PROBLEMS - self.0.len()
    }

    pub fn push(&mut self, problem: String) {
        if self.room() > 0 {
            self.0.push(problem);
        }
    }

    /// Fails with every problem at once.
    pub fn refuse(self) -> Result<()> {
        let at_least = if self.room() == 0 { "at least " } else { "" };
        match &self.0[..] {
            [] => Ok(()),
            [only] => Err(Error::Manifests(only.clone())),
            all => Err(Error::Manifests(format!(
                "the manifests have {at_least}{}:\n{}",
                count(all.len(), "problem"),
                all.join("\n")
            ))),
        }
    }
}
