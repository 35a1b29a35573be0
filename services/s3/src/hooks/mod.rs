//! What S3's hints cannot declare.

mod acl;
mod bucket;
mod documents;
#[cfg(test)]
mod tests;

use aws_sdk_s3::config::Builder;
use tack_runtime::sdk::ClientOptions;

/// Stores that imitate S3 often have no host name for each bucket.
pub fn configure(config: Builder, options: ClientOptions) -> Builder {
    config.force_path_style(options.use_path_style)
}
