//! A store in S3, set up from the environment.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::prefix::PrefixStore;
use object_store::{ClientConfigKey, ClientOptions, RetryConfig};

use super::backend::Backend;

const ALLOW_HTTP: &str = "AWS_ALLOW_HTTP";
const READ_TIMEOUT: &str = "AWS_READ_TIMEOUT";
const DEFAULT_READ_TIMEOUT: Duration = Duration::from_secs(30);

/// The variables that go to the client as they are. Of two that mean the same, the later wins. `docs/hosting.md` lists
/// these and the two above.
const VARIABLES: [&str; 34] = [
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT",
    "AWS_ENDPOINT_URL_S3",
    "AWS_DEFAULT_REGION",
    "AWS_REGION",
    "AWS_VIRTUAL_HOSTED_STYLE_REQUEST",
    "AWS_S3_EXPRESS",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_ROLE_ARN",
    "AWS_ROLE_SESSION_NAME",
    "AWS_ENDPOINT_URL_STS",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
    "AWS_METADATA_ENDPOINT",
    "AWS_IMDSV1_FALLBACK",
    "AWS_SKIP_SIGNATURE",
    "AWS_SERVER_SIDE_ENCRYPTION",
    "AWS_SSE_KMS_KEY_ID",
    "AWS_SSE_BUCKET_KEY_ENABLED",
    "AWS_SSE_CUSTOMER_KEY_BASE64",
    "AWS_CHECKSUM_ALGORITHM",
    "AWS_UNSIGNED_PAYLOAD",
    "AWS_REQUEST_PAYER",
    "AWS_DISABLE_BULK_DELETE",
    "AWS_ALLOW_INVALID_CERTIFICATES",
    "AWS_PROXY_URL",
    "AWS_PROXY_CA_CERTIFICATE",
    "AWS_PROXY_EXCLUDES",
    "AWS_CONNECT_TIMEOUT",
    "AWS_TIMEOUT",
];

pub fn open(name: &str, prefix: &str) -> Result<Backend> {
    #[allow(deprecated, reason = "the other provider means building a large C library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Someone is waiting for each request.
    let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
    let options = ClientOptions::new().with_timeout_disabled();
    let mut builder = AmazonS3Builder::new().with_bucket_name(name).with_retry(retry).with_client_options(options);
    for variable in VARIABLES {
        if let Ok(value) = env::var(variable) {
            builder = builder.with_config(variable.to_ascii_lowercase().parse()?, value);
        }
    }
    let allows_http = allows_http(&builder)?;
    let builder = builder.with_allow_http(allows_http);
    let read_timeout = env::var(READ_TIMEOUT).map_or(Ok(DEFAULT_READ_TIMEOUT), |text| humantime::parse_duration(&text));
    let read_timeout = read_timeout.with_context(|| format!("{READ_TIMEOUT} must be a time, such as 30s"))?;

    // The client's read timeout also runs while it is still sending, so uploads get a client without one.
    let uploads = builder.clone().build()?;
    let timeout = humantime::format_duration(read_timeout).to_string();
    let objects = builder.with_config(AmazonS3ConfigKey::Client(ClientConfigKey::ReadTimeout), timeout).build()?;
    Ok(Backend {
        objects: Arc::new(PrefixStore::new(objects, prefix)),
        uploads: Arc::new(PrefixStore::new(uploads, prefix)),
        read_timeout,
    })
}

/// An `http://` endpoint asks for plain HTTP, unless the variable forbids it.
fn allows_http(builder: &AmazonS3Builder) -> Result<bool> {
    let endpoint = [AmazonS3ConfigKey::S3Endpoint, AmazonS3ConfigKey::Endpoint];
    let endpoint = endpoint.iter().find_map(|key| builder.get_config_value(key));
    let is_plain = endpoint.is_some_and(|url| url.to_ascii_lowercase().starts_with("http://"));
    let Ok(value) = env::var(ALLOW_HTTP) else { return Ok(is_plain) };
    let is_allowed = ["true", "1", "on", "yes", "y"].contains(&value.to_ascii_lowercase().as_str());
    ensure!(is_allowed || !is_plain, "its endpoint is plain HTTP, which {ALLOW_HTTP}={value} forbids");
    Ok(is_allowed)
}
