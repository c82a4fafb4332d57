//! The little that must be known of a source before javac sees it: its package and its top-level classes.

#[derive(Debug, Default, PartialEq)]
pub struct Outline<'a> {
    /// Dotted; empty for the default package.
    pub package: String,
    pub types: Vec<TopLevelType<'a>>,
}

#[derive(Debug, PartialEq)]
pub struct TopLevelType<'a> {
    pub name: &'a str,
    /// The byte offset of its `public` modifier.
    pub public_at: Option<usize>,
}

impl<'a> Outline<'a> {
    /// Makes what it can of any text, and leaves the complaining to javac.
    pub fn of(source: &'a str) -> Self {
        let mut outline = Self::default();
        let (mut depth, mut public_at) = (0_usize, None);
        let mut tokens = tokens(source);
        while let Some((offset, token)) = tokens.next() {
            match token {
                "{" | "(" => depth += 1,
                "}" | ")" => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                "package" => {
                    outline.package = tokens.by_ref().map(|(_, part)| part).take_while(|part| *part != ";").collect()
                }
                "import" => _ = tokens.find(|(_, part)| *part == ";"),
                "public" => public_at = Some(offset),
                "class" | "interface" | "enum" | "record" => {
                    outline
                        .types
                        .extend(tokens.next().map(|(_, name)| TopLevelType { name, public_at: public_at.take() }));
                }
                _ => {}
            }
        }
        outline
    }
}

/// Words, literals and single punctuation marks with their offsets, without space and comments.
fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let all = std::iter::from_fn(move || {
        let start = end;
        end += token_length(&source[start..])?;
        Some((start, &source[start..end]))
    });
    all.filter(|(_, token)| !token.trim().is_empty() && !token.starts_with("//") && !token.starts_with("/*"))
}

fn token_length(text: &str) -> Option<usize> {
    const ENCLOSED: [(&str, &str); 5] = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let first = text.chars().next()?;
    if in_word(first) {
        return Some(text.find(|character| !in_word(character)).unwrap_or(text.len()));
    }
    let Some((opener, closer)) = ENCLOSED.into_iter().find(|(opener, _)| text.starts_with(opener)) else {
        return Some(first.len_utf8());
    };
    let mut characters = text.char_indices().skip(opener.len());
    while let Some((offset, character)) = characters.next() {
        if text[offset..].starts_with(closer) {
            return Some(offset + closer.len());
        }
        if character == '\\' && first != '/' {
            characters.next();
        }
    }
    Some(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_top_level_declarations_count() {
        let source = r#"/* public class No */ package a . b; // class Nor \
            import x.record.Y;
            @Uses(Other.class) class First { public class Inner {} char c = '}'; String s = "\"} class Not"; }
            public final record Größe(int x) { String t = """
                } " class Never """; }"#;
        let first = TopLevelType { name: "First", public_at: None };
        let second = TopLevelType { name: "Größe", public_at: source.find("public final") };
        assert_eq!(Outline::of(source), Outline { package: "a.b".into(), types: vec![first, second] });
    }

    #[test]
    fn unfinished_text_gives_what_came_before() {
        for ending in ["/* é", "\"é\\", "'", "} } class"] {
            let source = format!("class A {{}} {ending}");
            assert_eq!(Outline::of(&source).types, [TopLevelType { name: "A", public_at: None }]);
        }
    }
}
