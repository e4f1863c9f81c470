//! Applies fixes until none is left.

use std::collections::BTreeMap;

use cfnls_format::{Edit, Layout, TextEdit, apply, text_edits_in};
use cfnls_grammar::{Document, NodeId, Span};
use rustc_hash::FxHashMap;

use crate::{Finding, Fix, Level, Safety};

/// Ends a run of fixes that undo each other.
const MAX_ROUNDS: usize = 200;

/// A text after its fixes.
pub struct Mended {
    pub document: Document,
    /// What is left.
    pub findings: Vec<Finding>,
    pub fixed: usize,
}

impl Finding {
    /// The fix that may be applied without asking, if the user accepts `risk`.
    pub fn automatic_fix(&self, risk: Safety) -> Option<&Fix> {
        self.fixes.first().filter(|fix| fix.safety == Safety::Safe || fix.safety == risk)
    }
}

/// Applies the fixes within `risk` of `findings`, and of what `check` finds next. A text with a syntax error is left
/// alone, as what it hides may make a fix wrong.
pub fn mend(
    document: Document,
    findings: Vec<Finding>,
    risk: Safety,
    check: impl Fn(&Document) -> Vec<Finding>,
) -> Mended {
    let mut state = Mended { document, findings, fixed: 0 };
    for _ in 0..MAX_ROUNDS {
        match step(&state, risk, &check) {
            Some(next) => state = next,
            None => break,
        }
    }
    state
}

fn step(state: &Mended, risk: Safety, check: impl Fn(&Document) -> Vec<Finding>) -> Option<Mended> {
    let is_broken = |document: &Document| document.fatal_errors().next().is_some();
    if is_broken(&state.document) {
        return None;
    }
    let errors = |findings: &[Finding], id| findings.iter().filter(|finding| finding.rule.id == id).count();
    batches(&state.document, &state.findings, risk).find_map(|(count, edits)| {
        let document = Document::parse(&apply(state.document.text(), &edits));
        if is_broken(&document) || document.text() == state.document.text() {
            return None;
        }
        let findings = check(&document);
        let mut ids: Vec<_> = findings.iter().filter(|it| it.level() == Level::Error).map(|it| it.rule.id).collect();
        ids.sort_unstable();
        ids.dedup();
        // Fixes that are right one by one may be wrong together, as when they empty a section. One unsafe
        // fix may rightly bring an error to light, as when it mends the name of a type.
        let is_no_worse = ids.into_iter().all(|id| errors(&findings, id) <= errors(&state.findings, id));
        (is_no_worse || count == 1 && risk == Safety::Unsafe).then_some(Mended {
            document,
            findings,
            fixed: state.fixed + count,
        })
    })
}

/// Sets of fixes that can be written together, each with its size: as many as possible, then halves, and last each by itself.
pub fn batches<'f>(
    document: &'f Document,
    findings: &'f [Finding],
    risk: Safety,
) -> impl Iterator<Item = (usize, Vec<TextEdit>)> {
    let mut fixes: Vec<_> = findings.iter().filter_map(|finding| finding.automatic_fix(risk)).collect();
    fixes.dedup();
    let mut removed = FxHashMap::default();
    fixes.retain(|fix| !empties_holder(document, fix, &mut removed));
    let layout = Layout::of(document);
    let write = move |fixes: &[&Fix]| {
        let edits: Vec<Edit> = fixes.iter().flat_map(|fix| fix.edits.clone()).collect();
        Some((fixes.len(), text_edits_in(layout.clone(), document, &edits)?))
    };
    let together = match write(&fixes) {
        Some(_) => fixes.clone(),
        None => apart(fixes.iter().filter_map(|&fix| Some((fix, write(&[fix])?.1)))),
    };
    let halves = std::iter::successors(Some(together.len()), |count| Some(count / 2)).take_while(|&count| count > 1);
    let sets = halves.map(move |count| together[..count].to_vec()).chain(fixes.into_iter().map(|fix| vec![fix]));
    sets.filter_map(move |set| write(&set))
}

/// Each fix whose edits touch none of an earlier one's.
fn apart<'f>(written: impl Iterator<Item = (&'f Fix, Vec<TextEdit>)>) -> Vec<&'f Fix> {
    let (mut fixes, mut ends) = (Vec::new(), BTreeMap::new());
    for (fix, edits) in written {
        let is_free = |span: Span| ends.range(..=span.end).next_back().is_none_or(|(_, &end)| end < span.start);
        if edits.iter().all(|edit| is_free(edit.span)) {
            ends.extend(edits.iter().map(|edit| (edit.span.start, edit.span.end)));
            fixes.push(fix);
        }
    }
    fixes
}

/// Whether `fix` takes the last member of a list or map from which the fixes before it have `removed` the others.
/// If it waits for the next round, it takes the holder along.
fn empties_holder(document: &Document, fix: &Fix, removed: &mut FxHashMap<NodeId, (usize, usize)>) -> bool {
    fix.edits.iter().any(|edit| {
        let Edit::Remove { node } = edit else { return false };
        document.node(*node).parent().is_some_and(|holder| {
            let (count, members) = removed.entry(holder.id()).or_insert_with(|| (0, holder.len()));
            *count += 1;
            *count > 1 && count >= members
        })
    })
}
