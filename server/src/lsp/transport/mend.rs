//! Accepts what real clients send and the libraries refuse.

use std::str::FromStr;
use std::sync::LazyLock;

use dashmap::DashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use regex::{Captures, Regex};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

/// Reads JSON, with U+FFFD for bad UTF-8 and for half a surrogate pair. Each takes one UTF-16 unit,
/// so positions still agree with the client's.
pub fn parse(body: &[u8]) -> serde_json::Result<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})").expect("valid")
    });
    let text = String::from_utf8_lossy(body);
    serde_json::from_str(&text).or_else(|_| {
        let mend = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
        serde_json::from_str(&ESCAPE.replace_all(&text, mend))
    })
}

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-');

/// URIs with a raw space, bracket or the like. They are escaped on the way in, and go out as the
/// client spelt them. Both spellings are kept as JSON strings.
#[derive(Default)]
pub struct OddUris(DashMap<String, String>);

impl OddUris {
    pub fn escape(&self, message: &mut Value) {
        match message {
            Value::Array(items) => items.iter_mut().for_each(|item| self.escape(item)),
            Value::Object(members) => {
                for (name, value) in members {
                    match value.as_str().filter(|_| name == "uri" || name == "rootUri") {
                        Some(odd) if Uri::from_str(odd).is_err() => {
                            let escaped = Value::from(escaped(odd));
                            self.0.insert(escaped.to_string(), std::mem::replace(value, escaped).to_string());
                        }
                        _ => self.escape(value),
                    }
                }
            }
            _ => {}
        }
    }

    pub fn restore(&self, body: String) -> String {
        self.0.iter().fold(body, |body, spellings| body.replace(spellings.key(), spellings.value()))
    }
}

fn escaped(odd: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(odd).collect();
    let escaped = percent_encode(&bytes, ESCAPED).to_string();
    if Uri::from_str(&escaped).is_ok() { escaped } else { format!("untitled:{escaped}") }
}
