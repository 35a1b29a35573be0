//! Which account, role, region and endpoint an object's calls go to.

mod directory;
mod mapping;
mod selector;
#[cfg(test)]
mod tests;

pub use directory::Directory;
pub use mapping::{Choice, Role};
use tack_engine::{Metadata, Placement, Unplaced};

use crate::aws::{Destination, Sessions};

/// Turns an object into the session that it must use.
pub struct Placer {
    pub directory: Directory,
    pub sessions: Sessions,
}

impl Placer {
    /// See [`Cluster::place`](tack_engine::Cluster::place).
    pub async fn place(
        &self,
        kind: &str,
        object: &Metadata,
        status_account: Option<&str>,
    ) -> Result<Placement, Unplaced> {
        self.directory.catch_up(&object.namespace).await;
        let Choice { role, region, endpoint } =
            self.directory.read(|mapping| mapping.choose(kind, object, status_account))?;
        let failed = |error: tack_engine::AwsError| Unplaced::Failed(error.to_string());
        let selected = match role {
            Role::Own => None,
            Role::Selected(selected) => Some(selected),
            Role::OfAccount { account, .. } if account == self.sessions.identity().await.map_err(failed)?.account => {
                None
            }
            Role::OfAccount { mapped, .. } => Some(mapped.map_err(mapping::no_role)?),
        };
        let (role, role_selected) = selected.unzip();
        let session = self.sessions.session(&Destination { role, region, endpoint }).await.map_err(failed)?;
        Ok(Placement { session, role_selected })
    }
}
