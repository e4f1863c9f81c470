//! Reads, finds and writes the user's files.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc;
use std::time::SystemTime;

use anyhow::Context;
use cfnls_grammar::{Document, MAX_SIZE};
use cfnls_transform::Analysis;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use ignore::{DirEntry, WalkBuilder, WalkState};

/// The path that stands for standard input.
pub const STDIN: &str = "-";

pub const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "template", "cfn"];

/// Folders that hold copies of templates, even where no `.gitignore` says so.
pub const SKIPPED: [&str; 2] = ["node_modules", "cdk.out"];

/// The text of a file, and how it was saved.
pub struct Source {
    pub text: String,
    /// The encoding that its byte order mark names.
    mark: Option<&'static Encoding>,
}

/// Why a file gives no text.
#[derive(Debug)]
pub struct Unreadable {
    cause: String,
    /// False if enough of it was read to tell that it is something else.
    pub may_be_template: bool,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Unreadable> {
        let bytes = read_bytes(path)
            .map_err(|error| Unreadable { cause: format!("cannot read this file: {error}"), may_be_template: true })?;
        let (text, _, has_errors) = UTF_8.decode(&bytes);
        let cause = if bytes.len() > MAX_SIZE {
            format!("this file is too large to read: the limit is {} MB", MAX_SIZE >> 20)
        } else if text.contains('\0') {
            "this file has NUL bytes, as binary files and UTF-16 without a byte order mark do: save it as UTF-8".into()
        } else if has_errors {
            let line = 1 + text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count();
            format!("line {line} has bytes that are not UTF-8 text: save this file as UTF-8")
        } else {
            return Ok(Self { text: text.into_owned(), mark: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding) });
        };
        Err(Unreadable { cause, may_be_template: text.contains("AWS::") })
    }

    /// The document, if the text is meant as a template.
    pub fn template(&self) -> Option<Document> {
        let is_worth_parsing = ["Resources", "AWS"].iter().any(|word| self.text.contains(word));
        is_worth_parsing.then(|| Document::parse(&self.text)).filter(cfnls_model::is_template)
    }

    /// `text` as this file would be saved.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.mark {
            None => text.into(),
            Some(mark) if mark == UTF_8 => format!("\u{feff}{text}").into(),
            Some(mark) if mark == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            Some(_) => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Unreadable {}

/// Stops one byte past the limit.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn has_known_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The files below `folder` that may be templates and that git does not ignore, in no order.
pub fn walk(folder: &Path) -> Vec<Result<PathBuf, ignore::Error>> {
    let (sender, found) = mpsc::channel();
    let is_entered = |entry: &DirEntry| !SKIPPED.iter().any(|name| entry.file_name() == *name);
    let is_candidate = |path: &PathBuf| has_known_extension(path) && path.is_file();
    WalkBuilder::new(folder).require_git(false).filter_entry(is_entered).build_parallel().run(|| {
        Box::new(|entry| {
            let path = entry.map(DirEntry::into_path);
            if path.as_ref().map_or_else(ignore::Error::is_io, is_candidate) {
                _ = sender.send(path);
            }
            WalkState::Continue
        })
    });
    found.try_iter().collect()
}

/// Replaces a file in one step, so that a full disk or a kill leaves it whole. It keeps its
/// permissions, and a link to it stays a link.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and a link that leads nowhere has nothing to lose.
    if !path.is_file() && path.symlink_metadata().is_ok() {
        return fs::write(path, bytes);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = target.parent().unwrap_or(&target);
    let mut new = tempfile::Builder::new().prefix(".cfnls").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only the superuser may give a file away. Anyone else's new file is their own.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(new.as_file(), None, Some(old.gid()));
            _ = fchown(new.as_file(), Some(old.uid()), None);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&target)?;
    Ok(())
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

/// The file or folder at `pattern` or, if there is none, those that it matches as a glob.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    if pattern.symlink_metadata().is_ok() {
        return vec![pattern.to_owned()];
    }
    // As in a shell, `*` passes over hidden files. The library's own option for that panics on odd names.
    let pattern = pattern.to_string_lossy();
    let hidden = |path: &Path| path.iter().filter(|name| name.len() > 1 && name.as_encoded_bytes()[0] == b'.').count();
    let paths = glob::glob(&pattern).into_iter().flatten().flatten();
    paths.filter(|path| hidden(path) <= hidden(Path::new(&*pattern))).collect()
}

/// `path` without `.` and `..`. Links are not resolved, so that it is spelt as the user spells it.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if result.file_name().is_some() => _ = result.pop(),
            Component::CurDir => {}
            _ => result.push(component),
        }
    }
    result
}

/// The template in a file; none for anything else, a device or a pipe included.
pub fn template_at(path: &Path) -> Option<Analysis> {
    let source = Source::read(Some(path).filter(|path| path.is_file() && *path != STDIN)?).ok()?;
    Some(Analysis::new(source.template()?, cfnls_model::Inputs::default()))
}

/// When a file was last changed and how long it is, if it exists.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}
