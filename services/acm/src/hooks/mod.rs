//! What ACM's hints cannot declare.

mod certificate;
mod chain;
mod export;

use aws_sdk_acm::config::Builder;
use tack_runtime::sdk::ClientOptions;

pub fn configure(config: Builder, _: ClientOptions) -> Builder {
    config.interceptor(chain::SplitChain)
}
