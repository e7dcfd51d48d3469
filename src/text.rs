//! Turns the bytes of a file into text, however an editor or spreadsheet saved it.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result, fail};

const MAX_MEBIBYTES: u64 = 64;

/// Reads up to 64 MiB of text in UTF-8, UTF-16 or Windows-1252, and makes every line end `\n`.
///
/// # Errors
/// If the source cannot be read, is larger than that, or is not text.
pub fn read_text(source: impl Read) -> Result<String> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::Input(format!("cannot read it: {cause}")))?;
    if bytes.len() as u64 > limit {
        fail!(Limit, "the input is over the limit of {MAX_MEBIBYTES} MiB; split it");
    }
    let (text, _, damaged) = encoding_of(&bytes).decode(&bytes);
    if damaged || text.contains('\0') {
        fail!(Input, "the input is not text; save it as plain text or CSV, in UTF-8");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The encoding to use if there is no byte-order mark.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (0, 0) if str::from_utf8(bytes).is_ok() => UTF_8,
        (0, 0) => WINDOWS_1252,
        (even, odd) if odd.max(even) * 16 < bytes.len() => UTF_8,
        (even, odd) if odd > even => UTF_16LE,
        _ => UTF_16BE,
    }
}

/// Maps typographic quotes, dashes, spaces and full-width forms to their ASCII twins.
pub(crate) fn plain(character: char) -> char {
    match character {
        '“' | '”' | '„' => '"',
        '‘' | '’' | '‚' => '\'',
        '‐'..='―' | '−' => '-',
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => ' ',
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ => character,
    }
}

/// A piece of the user's input, made short and harmless enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let more = text.chars().nth(LONGEST).map(|_| '…');
    printable.take(LONGEST).chain(more).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "café “x”\r\n1\r2\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            WINDOWS_1252.encode(text).0.to_vec(),
        ] {
            assert_eq!(read_text(&bytes[..]).unwrap(), "café “x”\n1\n2\n");
        }
    }

    #[test]
    fn endless_and_binary_input_is_refused() {
        assert!(matches!(read_text(std::io::repeat(b'1')), Err(Error::Limit(_))));
        assert!(matches!(read_text(&b"PK\x03\x04\0\0\0\0"[..]), Err(Error::Input(_))));
    }
}
