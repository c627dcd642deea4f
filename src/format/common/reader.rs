//! How large a file may be.

use crate::base::Error;
use crate::base::budget::describe_bytes;

/// The most that a file may hold, before and after decompression.
pub(in crate::format) const MAX_BYTES: usize = 1 << 30;

pub(in crate::format) fn too_large(subject: &str) -> Error {
    let limit = describe_bytes(MAX_BYTES as f64);
    Error::limit(format!(
        "{subject} larger than the limit of {limit}; a large, regular pattern fits a macrocell (mc) file"
    ))
}
