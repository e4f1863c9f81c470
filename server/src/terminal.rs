//! Text for a terminal or a log.

use std::borrow::Cow;
use std::io::Write;

/// `text` on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|character| if is_active(character) { character.escape_default().to_string() } else { character.into() })
        .collect()
}

/// Writes a line such as `error: ...` to standard error, if that is still open.
pub fn say(label: &str, message: impl AsRef<str>) {
    _ = writeln!(std::io::stderr(), "{label}: {}", printable(message.as_ref()));
}
