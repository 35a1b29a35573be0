//! CIDR blocks and IP protocols, as AWS stores them.

use std::net::IpAddr;

use ipnet::IpNet;

const PROTOCOLS: [(&str, &str); 5] = [("all", "-1"), ("icmp", "1"), ("tcp", "6"), ("udp", "17"), ("icmpv6", "58")];

/// The block without host bits, in its shortest spelling. Text that is no block is left for AWS to judge.
pub fn cidr(text: &str) -> String {
    let parse = || {
        let (address, length) = text.trim().split_once('/')?;
        IpNet::new(address.parse::<IpAddr>().ok()?, length.parse().ok()?).ok()
    };
    parse().map_or_else(|| text.to_owned(), |block| block.trunc().to_string())
}

/// The protocol's number, as network ACLs want it.
pub fn protocol_number(text: &str) -> String {
    let text = text.trim().to_ascii_lowercase();
    PROTOCOLS.iter().find(|(name, _)| *name == text).map_or(text, |(_, number)| (*number).to_owned())
}

/// The protocol as security groups return it: four by name, the others by number.
pub fn protocol_name(text: &str) -> String {
    let number = protocol_number(text);
    let named = PROTOCOLS.iter().find(|(name, known)| *known == number && *name != "all");
    named.map_or(number, |(name, _)| (*name).to_owned())
}
