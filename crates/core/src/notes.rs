//! Turns what a guest noticed into records with a remedy.

use crate::timeline::{Event, strip_url};
use crate::wire::Note;
use crate::{DocumentId, names};

/// `None` for a note that no guest sends.
pub(crate) fn record_of(document: DocumentId, note: Note) -> Option<Event> {
    Some(match note {
        Note::Rejected { name, member, error, message } => {
            let remedy = remedy_for_rejection(&member, &name, &error);
            Event::Rejected { document, tool: name.into(), error, message, remedy }
        }
        Note::Legacy { api } => Event::Legacy { document, remedy: remedy_for_legacy(&api)?.into(), api },
        Note::Form { name, attribute } => {
            let remedy = match attribute.as_str() {
                "tooldescription" => "Give the form a tooldescription.".into(),
                _ if names::is_valid(&name) => "Another form or tool has this toolname. Choose another.".into(),
                _ => remedy_for_name(&name),
            };
            Event::Form { document, tool: name.into(), remedy }
        }
        Note::Frame { frame } => Event::Unreached {
            document,
            frame: strip_url(&frame),
            remedy: "Load the guest first in that frame too, or register its tools on parent.document.modelContext."
                .into(),
        },
    })
}

fn remedy_for_rejection(member: &str, name: &str, error: &str) -> String {
    match member {
        "name" if names::is_valid(name) && error != "TypeError" => {
            "Abort the signal of the earlier registration first, or choose another name.".into()
        }
        "name" => remedy_for_name(name),
        "execute" => "Give the tool a function named execute.".into(),
        "description" => "Give the tool a description.".into(),
        "exposedTo" => "List only secure origins in exposedTo.".into(),
        "signal" => "Pass an AbortSignal as signal, or leave it out.".into(),
        _ => format!("Make {member} an object that JSON can carry."),
    }
}

fn remedy_for_name(invalid: &str) -> String {
    format!("Use 1 to 128 letters, digits, _, . or -, for example \"{}\".", names::suggest(invalid))
}

fn remedy_for_legacy(api: &str) -> Option<&'static str> {
    Some(match api {
        "navigator.modelContext" => "Use document.modelContext.",
        "provideContext" => "Call registerTool for each tool.",
        "clearContext" | "unregisterTool" => "Pass a signal to registerTool, and abort it.",
        "requestUserInteraction" => "Ask the person in execute itself, and set consequentialHint.",
        _ => return None,
    })
}
