//! Users' text on its way to a terminal.

use std::borrow::Cow;
use std::fmt::Write;

/// Spells out, as `\u001b`, each character that would steer a terminal or reorder a line. Line breaks and tabs stay.
///
/// JSON has the same escapes, so JSON keeps its meaning.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            let _ = write!(spelled, "\\u{:04x}", u32::from(character));
        } else {
            spelled.push(character);
        }
    }
    Cow::Owned(spelled)
}

fn steers(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control() && !matches!(character, '\n' | '\t')
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn controls_are_spelled_out_and_json_keeps_its_meaning() {
        let name = "größer\u{1b}[2J\r\u{7f}\u{9b}\u{202e}\n\t\\";
        assert_eq!(printable(name), "größer\\u001b[2J\\u000d\\u007f\\u009b\\u202e\n\t\\");
        let json = serde_json::to_string(name).unwrap();
        assert_eq!(serde_json::from_str::<String>(&printable(&json)).unwrap(), name);
    }
}
