//! Why a disk or a bucket failed, in words that are fit for the log.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::iter;

use crate::secrets::masked;

/// It names no object, since an object's name holds its trace's id.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    cause: String,
    pub is_disk_full: bool,
}

impl Failure {
    pub(super) fn of(error: &(dyn Error + 'static)) -> Self {
        let chain = || iter::successors(Some(error), |&error| error.source());
        let kind = chain().find_map(|cause| cause.downcast_ref().map(io::Error::kind));
        // The outer errors only add paths and URLs.
        let innermost = chain().last().unwrap_or(error).to_string();
        Self {
            cause: masked(&without_document(&innermost)),
            is_disk_full: matches!(
                kind,
                Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
            ),
        }
    }
}

/// S3's error document can quote the whole request, also byte by byte, and the session token. Only its code is kept.
fn without_document(message: &str) -> String {
    let Some((status, document)) = message.split_once('<') else { return message.to_owned() };
    let code = document.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
    format!("{status}{}", code.unwrap_or_default())
}
