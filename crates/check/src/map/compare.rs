//! Holds a run to a map.

use std::collections::{HashMap, HashSet};

use super::narrowing::narrowings;
use super::{Entry, Place, ToolMap};
use crate::findings::{Code, Findings};
use crate::secrets::Secrets;

/// An agent skips a question on the strength of the first two, and takes care on the strength of the others.
const HINTS: [&str; 5] =
    ["readOnlyHint", "idempotentHint", "consequentialHint", "destructiveHint", "untrustedContentHint"];

/// What would break an agent that knew `old`.
fn breaks(old: &Entry, new: &Entry) -> Vec<String> {
    let lost = HINTS.iter().filter(|hint| old.annotations[hint] == true && new.annotations[hint] != true);
    let mut found = narrowings(&old.input_schema, &new.input_schema);
    found.extend(lost.map(|hint| format!("It no longer has {hint}.")));
    found
}

fn other_changes(old: &Entry, new: &Entry) -> Option<String> {
    let members = [
        ("title", &old.title, &new.title),
        ("description", &old.description, &new.description),
        ("inputSchema", &old.input_schema, &new.input_schema),
        ("outputSchema", &old.output_schema, &new.output_schema),
        ("annotations", &old.annotations, &new.annotations),
    ];
    let changed: Vec<&str> = members.iter().filter(|(_, old, new)| old != new).map(|(member, ..)| *member).collect();
    (!changed.is_empty()).then(|| format!("Its {} changed.", changed.join(" and ")))
}

fn by_name(map: &ToolMap) -> HashMap<&str, Vec<&Entry>> {
    let mut entries: HashMap<&str, Vec<&Entry>> = HashMap::new();
    for entry in &map.tools {
        entries.entry(&entry.name).or_default().push(entry);
    }
    entries
}

fn offering<'a>(entries: Option<&Vec<&'a Entry>>, offer: (&Place, &str)) -> Vec<&'a Entry> {
    entries.into_iter().flatten().copied().filter(|entry| entry.offers().any(|other| other == offer)).collect()
}

impl ToolMap {
    /// `was_checked` says whether this run would have seen a page's tools for a role, if it had any.
    pub fn compare(
        &self,
        now: &Self,
        was_checked: impl Fn(&Place, &str) -> bool,
        secrets: &Secrets,
        findings: &mut Findings,
    ) {
        let (old_entries, new_entries) = (by_name(self), by_name(now));
        let mut broken = HashSet::new();
        for (old, (place, role)) in self.tools.iter().flat_map(|entry| entry.offers().map(move |offer| (entry, offer)))
        {
            let mut report = |code, message: &str| {
                _ = findings.add(code, &secrets.clean(message)).tool(&old.name).page(place.name())
            };
            let verdicts = offering(new_entries.get(&*old.name), (place, role))
                .into_iter()
                .map(|new| (breaks(old, new), other_changes(old, new)));
            match verdicts.min_by_key(|(breaks, changes)| (breaks.len(), changes.is_some())) {
                None if !was_checked(place, role) => {
                    report(Code::MapUnchecked, &format!("This run did not open these pages as {role}."))
                }
                None if new_entries.contains_key(&*old.name) => {
                    report(Code::MapBroken, &format!("It is no longer offered here to {role}."))
                }
                None => report(Code::MapBroken, "No page offers it any more."),
                Some((breaks, _)) if !breaks.is_empty() => {
                    broken.insert(&old.name);
                    breaks.iter().for_each(|message| report(Code::MapBroken, message));
                }
                Some((_, Some(changes))) if !broken.contains(&old.name) => report(Code::MapChanged, &changes),
                Some(_) => {}
            }
        }
        for (new, (place, role)) in now.tools.iter().flat_map(|entry| entry.offers().map(move |offer| (entry, offer))) {
            let message = match old_entries.get(&*new.name) {
                None => "It is new.".into(),
                known if offering(known, (place, role)).is_empty() => format!("It is now also offered here to {role}."),
                _ => continue,
            };
            findings.add(Code::MapChanged, &message).tool(&new.name).page(place.name());
        }
    }
}
