//! The self-signed certificate. It is stored, so that a phone has to accept it only once.

use std::error::Error;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use axum_server::tls_rustls::RustlsConfig;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};

/// Contains the certificate and its private key.
const FILE_NAME: &str = "home-network.pem";

#[derive(Debug, thiserror::Error)]
pub(super) enum CertificateError {
    #[error("cannot create the certificate {}: {}; try another --data", .0.display(), .1)]
    Create(PathBuf, String),
    #[error("cannot use the certificate {}: {}; delete it to have a new one made", .0.display(), .1)]
    Read(PathBuf, std::io::Error),
}

/// `addresses` are the subject alternative names of a newly created certificate.
pub(super) async fn load_or_create_certificate(
    directory: &Path,
    addresses: &[IpAddr],
) -> Result<RustlsConfig, CertificateError> {
    let path = directory.join(FILE_NAME);
    if !path.exists() {
        create_certificate(&path, addresses)
            .map_err(|cause| CertificateError::Create(path.clone(), cause.to_string()))?;
    }
    let tls = RustlsConfig::from_pem_file(&path, &path).await;
    tls.map_err(|cause| CertificateError::Read(path, cause))
}

fn create_certificate(path: &Path, addresses: &[IpAddr]) -> Result<(), Box<dyn Error>> {
    let names = addresses.iter().map(IpAddr::to_string).chain(["localhost".into()]);
    let mut params = CertificateParams::new(names.collect::<Vec<_>>())?;
    params.distinguished_name.push(DnType::CommonName, "Railbird Tabletop");
    params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let key = KeyPair::generate()?;
    let pem = params.self_signed(&key)?.pem() + &key.serialize_pem();
    Ok(support::files::write_private(path, pem)?)
}
