//! What Lambda's hints cannot declare.

mod alias;
mod event_source_mapping;
mod function;
mod function_url_config;
mod invocation;
mod layer_version;
mod names;
mod version;
