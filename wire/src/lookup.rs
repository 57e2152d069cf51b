//! Finds all the servers that one host name stands for.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use tokio::net::lookup_host;

use crate::Address;

/// The address of each server that `name` stands for.
pub async fn look_up_servers(name: &Address) -> io::Result<Vec<Address>> {
    let found = lookup_host(name.parts()).await?;
    Ok(server_addresses(name, found.collect()))
}

/// Each address of `name` is a server, except that 127.0.0.1 and ::1 together are one server. That
/// one is dialled by its name, which finds it on either address.
fn server_addresses(name: &Address, found: Vec<SocketAddr>) -> Vec<Address> {
    let loopbacks: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let has_both = loopbacks.iter().all(|&ip| found.iter().any(|address| address.ip() == ip));
    let has_no_others = found.iter().all(|address| loopbacks.contains(&address.ip()));
    if has_both && has_no_others {
        return vec![name.clone()];
    }
    found.into_iter().map(Address::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn localhost_is_one_server_and_other_names_have_one_for_each_address() {
        let name: Address = "localhost:7".parse().unwrap();
        let servers = |found: &[&str]| -> Vec<String> {
            let found = found.iter().map(|address| address.parse().unwrap()).collect();
            server_addresses(&name, found).iter().map(Address::to_string).collect()
        };
        assert_eq!(servers(&["[::1]:7", "127.0.0.1:7", "127.0.0.1:7"]), ["localhost:7"]);
        assert_eq!(servers(&["127.0.0.1:7", "127.0.0.2:7"]), ["127.0.0.1:7", "127.0.0.2:7"]);
    }
}
