//! Bytes in, lines out.

use encoding_rs::{Decoder, UTF_8};

/// The rest of a longer line is dropped. No JVM writes one, and a binary file may be all one line.
const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Lines {
    /// UTF-8, unless a byte order mark says UTF-16.
    decoder: Decoder,
    decoded: String,
    unfinished: String,
    follows_carriage_return: bool,
    is_untouched: bool,
}

impl Default for Lines {
    fn default() -> Self {
        let (decoded, unfinished) = Default::default();
        Self { decoder: UTF_8.new_decoder(), decoded, unfinished, follows_carriage_return: false, is_untouched: true }
    }
}

impl Lines {
    pub fn is_untouched(&self) -> bool {
        self.is_untouched
    }

    pub fn feed(&mut self, bytes: &[u8], mut take: impl FnMut(&str)) {
        self.is_untouched &= bytes.is_empty();
        bytes.chunks(MAX_LINE_BYTES).for_each(|piece| self.split(piece, false, &mut take));
    }

    pub fn finish(mut self, mut take: impl FnMut(&str)) {
        self.split(&[], true, &mut take);
        if !self.unfinished.is_empty() {
            take(&self.unfinished);
        }
    }

    fn split(&mut self, bytes: &[u8], is_last: bool, take: &mut impl FnMut(&str)) {
        self.decoded.clear();
        self.decoded.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut self.decoded, is_last);
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', self.decoded.as_bytes()) {
            let (piece, is_return) = (&self.decoded[start..end], self.decoded.as_bytes()[end] == b'\r');
            let ends_crlf = self.follows_carriage_return && !is_return && piece.is_empty();
            if self.unfinished.is_empty() && !ends_crlf {
                take(piece);
            } else if !ends_crlf {
                append(&mut self.unfinished, piece);
                take(&self.unfinished);
                self.unfinished.clear();
            }
            (start, self.follows_carriage_return) = (end + 1, is_return);
        }
        self.follows_carriage_return &= start == self.decoded.len();
        append(&mut self.unfinished, &self.decoded[start..]);
    }
}

fn append(line: &mut String, piece: &str) {
    line.push_str(&piece[..piece.floor_char_boundary(MAX_LINE_BYTES.saturating_sub(line.len()))]);
}
