//! Cuts paths to file names. Folders tell of users and projects, and may have spaces in their names.

use std::borrow::Cow;

const SEPARATORS: [char; 2] = ['/', '\\'];

pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or_default()
}

/// For free text, where nothing marks a path's end: all from an absolute path's start to the last separator goes.
pub fn without_folders(text: &str) -> Cow<'_, str> {
    if first_path(text).is_none() {
        return text.into();
    }
    let cut = |piece: &str| match first_path(piece) {
        Some(start) if piece[start..].matches(SEPARATORS).count() > 1 => [&piece[..start], file_name(piece)].concat(),
        _ => piece.to_owned(),
    };
    text.split_inclusive('"').map(cut).collect::<String>().into()
}

fn first_path(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let begins_word = |index: usize| index == 0 || b" \"'([=,:~-".contains(&bytes[index - 1]);
    memchr::memchr2_iter(b'/', b'\\', bytes).find_map(|index| match &bytes[..index] {
        [.., drive, b':'] if drive.is_ascii_alphabetic() && begins_word(index - 2) => Some(index - 2),
        _ => (begins_word(index) && bytes.get(index + 1) != Some(&b' ')).then_some(index),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_folders_and_other_slashes_stay() {
        for (text, expected) in [
            ("cannot open /home/ann lee/a b/x.so: gone", "cannot open x.so: gone"),
            (r#""watch C:\Users\Ann Lee\x.txt" #1"#, r#""watch x.txt" #1"#),
            (r"(\\server\share\x.dll)", "(x.dll)"),
            ("jar:file:/srv/app/x.jar", "jar:file:x.jar"),
        ] {
            assert_eq!(without_folders(text), expected);
        }
        for text in ["at app//shop.Cart$$Lambda/0x01.run(java.base@21/Thread.java)", "Peer /10.0.0.1", "a / b / c"] {
            assert_eq!(without_folders(text), text);
        }
    }
}
