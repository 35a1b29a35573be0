//! What CloudWatch Logs' hints cannot declare.

mod log_group;
