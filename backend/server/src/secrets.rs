//! Ids and tokens are all that protects a trace or a run, so no line of the log repeats one.

/// A run's id is the shortest secret.
const SHORTEST_SECRET: usize = 16;

/// `text` with `…` for every word that could be an id, a token or a key.
pub fn masked(text: &str) -> String {
    let could_be_secret = |word: &[u8]| {
        word.len() >= SHORTEST_SECRET && (word.iter().any(u8::is_ascii_digit) || word.iter().all(u8::is_ascii_hexdigit))
    };
    let pieces = text.split_inclusive(|character: char| !character.is_ascii_alphanumeric());
    let mask = |piece| {
        let separator = str::trim_start_matches(piece, |character: char| character.is_ascii_alphanumeric());
        let word = str::strip_suffix(piece, separator).unwrap_or_default();
        [if could_be_secret(word.as_bytes()) { "…" } else { word }, separator]
    };
    pieces.flat_map(mask).collect()
}
