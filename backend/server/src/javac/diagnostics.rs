//! The errors in javac's output.

use hotglass_api::Diagnostic;

/// Reads the lines of the form `Main.java:3: error: cannot find symbol`.
pub fn parse(output: &str) -> Vec<Diagnostic> {
    // The line above a caret quotes the source, which could say anything.
    let next_lines = output.lines().skip(1).chain([""]);
    let own_lines = output.lines().zip(next_lines).filter(|(_, next)| next.trim() != "^");
    own_lines.filter_map(|(line, _)| parse_line(line)).collect()
}

fn parse_line(text: &str) -> Option<Diagnostic> {
    let (place, message) = text.split_once(": error: ")?;
    let (file, line) = place.rsplit_once(':')?;
    Some(Diagnostic { file: file.to_owned(), line: line.parse().ok()?, message: message.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_read_but_not_warnings_or_quoted_source() {
        let output = "A.java:2: warning: [removal] stop() is deprecated\n  t.stop();\n   ^\n\
                      A.java:7: error: ';' expected\n  f() // B.java:1: error: no\n     ^\n1 error";
        assert_eq!(parse(output), [Diagnostic { file: "A.java".into(), line: 7, message: "';' expected".into() }]);
    }
}
