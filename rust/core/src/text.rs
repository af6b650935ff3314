//! From the bytes of a user's file to text.

use std::borrow::Cow;

/// Follows a quotation of what `is_garbled`.
pub const GARBLED: &str = "has bytes that are not UTF-8. Save the file as UTF-8";
/// Said of a file that `is_wide`.
pub const WIDE: &str = "it is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8";

/// UTF-8, unless a byte-order mark says UTF-16. Bytes that make no sense become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_checked(bytes).0
}

/// As `decode`, with whether there were any such bytes.
pub fn decode_checked(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

pub fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

pub fn is_wide(text: &str) -> bool {
    text.bytes().take(16).any(|byte| byte == 0)
}
