//! The digest by which runs, plans and tokens are recognized.

use sha2::{Digest, Sha256};

/// Returns the SHA-256 of `parts` in hex. Each part is preceded by its length, so moving a boundary changes the digest.
pub(crate) fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
