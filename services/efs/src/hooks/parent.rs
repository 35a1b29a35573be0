//! EFS takes a file system's ID or its ARN, and shows the ID.

use tack_runtime::hooks::{Refusal, Side};

use crate::kinds::{access_point, mount_target};

pub fn id_of(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

impl access_point::Hooks for access_point::AccessPoint {
    fn without_arn(name: String, _: Side, _: &access_point::Subject<'_>) -> Result<String, Refusal> {
        Ok(id_of(&name).into())
    }
}

impl mount_target::Hooks for mount_target::MountTarget {
    fn without_arn(name: String, _: Side, _: &mount_target::Subject<'_>) -> Result<String, Refusal> {
        Ok(id_of(&name).into())
    }
}
