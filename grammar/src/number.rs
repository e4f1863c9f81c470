//! How CloudFormation reads unquoted YAML, and what it passes on for a number.

use crate::Kind;

impl Kind {
    /// What `text` is when it stands in YAML without quotes.
    ///
    /// Forms whose reading is not known, such as `1:30` and `0x1F`, are strings.
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => return Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => return Self::Bool,
            "yes" | "Yes" | "YES" | "no" | "No" | "NO" | "on" | "On" | "ON" | "off" | "Off" | "OFF" => {
                return Self::Bool;
            }
            _ => {}
        }
        let digits = unsigned(text);
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            Self::String
        } else if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            if digits.starts_with('0') && digits.contains(['8', '9']) { Self::Float } else { Self::Integer }
        } else if digits.parse::<f64>().is_ok() {
            Self::Float
        } else {
            Self::String
        }
    }

    /// A string, number or boolean.
    #[inline]
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Float | Self::String)
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// The value of an unquoted integer in any of YAML's spellings: `0123` is octal.
pub(crate) fn integer(text: &str) -> Option<i128> {
    let digits = unsigned(text).replace('_', "");
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', ..] => (&digits[..], 8),
        [b'1'..=b'9', ..] => (&digits[..], 10),
        _ => return None,
    };
    let value = i128::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') { value.checked_neg() } else { Some(value) }
}

/// A float as Java prints it, which is how resources receive it: `8.0`, `5.0E8`.
pub(crate) fn float_text(value: f64) -> String {
    if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let text = format!("{value:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
