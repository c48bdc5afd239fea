//! Findings from WordPress's account of what tried to be a tool.

use std::collections::HashSet;

use super::{Code, Context, Findings};
use crate::clues::{Ability, Fact, FileLine, Source};

impl Findings {
    pub(super) fn review_abilities(&mut self, Context { clues, secrets, .. }: &Context) {
        for Ability { name, tool, origin, problem, .. } in &clues.account.abilities {
            let Some(problem) = problem else { continue };
            let code = if problem.code == "filtered_out" { Code::AbilityFiltered } else { Code::AbilityMissing };
            let message = secrets.clean(&format!("The Ability {name} is not a tool. {}", problem.cause));
            let source = origin.as_ref().map(FileLine::source);
            self.add_with_remedy(code, &message, &secrets.clean(&problem.remedy)).source(source).tool(tool);
        }
    }

    /// After a whole tour: what the plugins hold that no page showed. `seen` is every name that any page tried.
    pub fn review_unseen(
        &mut self,
        seen: &HashSet<&str>,
        was_administrator: bool,
        &Context { clues, home, .. }: &Context,
    ) {
        for Ability { name, tool, offer, .. } in
            clues.account.abilities.iter().filter(|ability| !seen.contains(&*ability.tool))
        {
            // One that names no place may be meant only for scripts to run.
            let Some(offer) = offer.as_ref().filter(|offer| was_administrator && !offer.places.is_empty()) else {
                continue;
            };
            let cause = match &offer.capability {
                Some(capability) => format!("It is shown only to users who can {capability}."),
                None => format!("It should be on every {} page.", offer.places.join(" and ")),
            };
            self.add(Code::AbilityNotOffered, &format!("No page offered the Ability {name}. {cause}")).tool(tool);
        }

        let loaded = clues.facts.iter().filter_map(|entry| match &entry.1 {
            Fact::Script { url, .. } => Some(Source::in_script(url, None, &entry.0, home)),
            _ => None,
        });
        // A plugin ships `tools.js` beside `tools.min.js`, and loads one of them.
        let identity = |source: &Source| {
            (source.plugin.clone(), source.file.rsplit('/').next().map(|name| name.replace(".min.", ".")))
        };
        let mut accounted: HashSet<_> = loaded.map(|source| identity(&source)).collect();
        for source in clues.account.mentions.iter().map(|mention| mention.at.source()) {
            let is_shipped = source.file.ends_with("js") && !source.file.contains("/src/");
            if is_shipped && !clues.has_registered(&source.file) && accounted.insert(identity(&source)) {
                let message = format!("{} registers tools, but no page of the tour loaded it.", source.short_file());
                self.add(Code::NotSeen, &message).source(Some(source));
            }
        }
    }
}
