//! The options of a peering connection.

use crate::kinds::vpc_peering_connection::*;

impl Hooks for VpcPeeringConnection {
    /// EC2 takes options only after the connection was accepted.
    fn once_active(_: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(calls.into_iter().map(Call::when_ready).collect())
    }
}
