//! Bytes to text, and back.

use std::io::{self, Read};

use deriv::{Format, Source};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The bytes that a file may have.
pub fn size_limit(format: Format) -> usize {
    match format {
        Format::Notebook => Source::MOST_NOTEBOOK_BYTES,
        _ => Source::MOST_BYTES,
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. Any other byte becomes U+FFFD, which does no harm in prose.
pub fn decode(reader: impl Read, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MB",
            limit >> 20
        )));
    }
    let (text, ..) = UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(io::Error::other(
            "it is a binary file, or UTF-16 without a byte-order mark",
        ));
    }
    Ok(text.into_owned())
}

/// Encodes a text with the encoding and byte-order mark of the file `model`.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(model).unwrap_or((UTF_8, 0));
    let mut bytes = model[..mark_length].to_vec();
    // `encoding_rs` reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.as_bytes());
    }
    bytes
}
