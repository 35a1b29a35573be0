//! What EC2's hints cannot declare.

mod flow_log;
mod instance;
mod internet_gateway;
mod managed_prefix_list;
mod nat_gateway;
mod network_acl;
mod route_table;
mod security_group;
mod subnet;
mod vpc;
mod vpc_endpoint;
mod vpc_endpoint_service_configuration;
mod vpc_peering_connection;
