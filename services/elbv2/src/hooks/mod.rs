//! What Elastic Load Balancing's hints cannot declare.

mod actions;
mod attributes;
mod listener;
mod load_balancer;
mod rule;
mod target_group;
#[cfg(test)]
mod tests;

/// Takes out a value that is what AWS fills in anyway.
fn drop_default(member: &mut Option<String>, default: &str) {
    member.take_if(|value| value == default);
}
