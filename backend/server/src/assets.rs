//! The `static` folder: embedded in a release build, read from the checkout in a debug build.

#[derive(rust_embed::Embed)]
#[folder = "../../static"]
pub struct Assets;
