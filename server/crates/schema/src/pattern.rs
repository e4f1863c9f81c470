//! Regular expressions, on PCRE2: it compiles in microseconds whatever the classes and repeat counts, has
//! look-around, and bounds its backtracking.

use std::fmt;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use pcre2::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

type SharedRegex = &'static OnceLock<Option<Regex>>;

/// A pattern in a schema, with its link to the compiled form that all schemas share.
#[derive(Serialize, Deserialize)]
pub(crate) struct PatternSlot {
    source: &'static str,
    #[serde(skip)]
    regex: OnceLock<SharedRegex>,
}

impl PatternSlot {
    pub(crate) fn new(source: &'static str) -> Self {
        Self { source, regex: OnceLock::new() }
    }

    fn regex(&self) -> Option<&'static Regex> {
        static BY_SOURCE: LazyLock<Mutex<FxHashMap<&str, SharedRegex>>> = LazyLock::new(Mutex::default);
        let shared = self.regex.get_or_init(|| {
            let mut by_source = BY_SOURCE.lock().unwrap_or_else(PoisonError::into_inner);
            by_source.entry(self.source).or_insert_with(|| Box::leak(Box::default()))
        });
        shared.get_or_init(|| compile(self.source, true)).as_ref()
    }
}

/// A schema's pattern. It is unanchored, and `\w`, `\d` and `\s` cover Unicode.
#[derive(Clone, Copy)]
pub struct Pattern(pub(crate) &'static PatternSlot);

impl Pattern {
    pub fn source(self) -> &'static str {
        self.0.source
    }

    /// `None` if the pattern does not compile or the match takes too many steps.
    pub fn is_match(self, text: &str) -> Option<bool> {
        self.0.regex()?.is_match(text.as_bytes()).ok()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source().fmt(formatter)
    }
}

/// A parameter's `AllowedPattern`: Java's syntax, matched against the whole value. Freed when dropped.
#[derive(Debug)]
pub struct UserPattern(Option<Regex>);

impl UserPattern {
    pub fn new(source: &str) -> Self {
        Self(compile(&format!(r"\A(?:{source})\z"), false))
    }

    /// `None` if the pattern does not compile or the match takes too many steps.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        self.0.as_ref()?.is_match(text.as_bytes()).ok()
    }
}

fn compile(source: &str, unicode: bool) -> Option<Regex> {
    RegexBuilder::new().utf(true).ucp(unicode).build(&format!("(*LIMIT_MATCH=200000){source}")).ok()
}
