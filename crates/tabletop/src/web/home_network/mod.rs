//! Serves phones on the home network over HTTPS, which browsers require for camera access.

mod certificate;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

use axum::Router;
use include_dir::Dir;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use support::console::{self, Failure};
use web::{AccessPolicy, AccessToken};

const SIGN_IN_INSTRUCTIONS: &str = "On the computer, run “railbird-tabletop serve --home-network”, and scan the QR code or open the address that it prints.";

/// Spawns the server and prints its URLs. The certificate is stored in `data_directory`.
pub(super) async fn start_https_server(
    listener: TcpListener,
    routes: Router,
    files: &'static Dir<'static>,
    token: AccessToken,
    data_directory: &Path,
) -> Result<(), Failure> {
    let bound_address = listener.local_addr().map_err(Failure::input)?;
    let addresses = match bound_address.ip() {
        ip if ip.is_unspecified() => list_interface_addresses()?,
        ip => vec![ip],
    };
    let tls_config = certificate::load_or_create_certificate(data_directory, &addresses)
        .await
        .map_err(Failure::input)?;
    let urls: Vec<_> = (addresses.iter())
        .map(|&ip| {
            token.format_url(&format!("https://{}", SocketAddr::new(ip, bound_address.port())))
        })
        .collect();
    let policy = AccessPolicy { token, is_https: true, sign_in_instructions: SIGN_IN_INSTRUCTIONS };
    listener.set_nonblocking(true).map_err(Failure::input)?;
    let server = axum_server::from_tcp_rustls(listener, tls_config).map_err(Failure::input)?;
    tokio::spawn(server.serve(web::build_site(routes, files, policy).into_make_service()));
    print_urls(&urls)
}

fn list_interface_addresses() -> Result<Vec<IpAddr>, Failure> {
    let interfaces = if_addrs::get_if_addrs().map_err(Failure::input)?;
    Ok(rank_addresses(
        interfaces.iter().filter(|interface| interface.is_oper_up()).map(if_addrs::Interface::ip),
    ))
}

/// Sorts the IPv4 addresses by how probably a phone can reach them. Home routers usually assign
/// 192.168.x.x, VPNs 10.x.x.x, and containers 172.x.x.x.
fn rank_addresses(addresses: impl Iterator<Item = IpAddr>) -> Vec<IpAddr> {
    let usable = addresses.filter_map(|address| match address {
        IpAddr::V4(address) if !address.is_loopback() && !address.is_link_local() => Some(address),
        _ => None,
    });
    let mut usable: Vec<Ipv4Addr> = usable.collect();
    usable.sort_by_key(|ip| (!ip.is_private(), ip.octets()[0] != 192, ip.octets()[0] != 10));
    usable.into_iter().map(IpAddr::V4).collect()
}

fn print_urls(urls: &[String]) -> Result<(), Failure> {
    let (url, other_urls) = urls.split_first().ok_or_else(|| {
        Failure::input(
            "this computer is on no network; join one, or name its address with --listen",
        )
    })?;
    let code = QrCode::new(url).map_err(Failure::input)?;
    // Inverted, since most terminals have a dark background.
    let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    console::print_line(format!("{code}\nScan this with the phone's camera, or open {url}"))?;
    for other_url in other_urls {
        console::print_line(format!("On this computer's other network, open {other_url}"))?;
    }
    console::print_line(
        "The browser warns about the certificate, because this computer created it. Choose to continue.\n\
         Anyone with this address can use the page. Ctrl-C stops the server.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn home_router_address_is_ranked_first() {
        let parse_list =
            |list: &'static str| list.split(' ').map(|text| text.parse::<IpAddr>().unwrap());
        let addresses =
            parse_list("127.0.0.1 100.64.0.9 172.17.0.1 fe80::1 10.8.0.2 169.254.3.3 192.168.1.20");
        let expected: Vec<_> = parse_list("192.168.1.20 10.8.0.2 172.17.0.1 100.64.0.9").collect();
        assert_eq!(rank_addresses(addresses), expected);
    }
}
