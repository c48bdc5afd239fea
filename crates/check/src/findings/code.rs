//! The catalogue of findings. A code keeps its name and meaning in every release.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Severity {
    /// An agent cannot use a tool, or the check could not see a page. It fails the check.
    Error,
    /// It works here, but not for every agent or browser.
    Warning,
    /// It may well be intended.
    Note,
}

macro_rules! codes {
    ($($code:ident: $severity:ident, $remedy:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[cfg_attr(feature = "types", derive(ts_rs::TS))]
        pub enum Code { $($code,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            pub fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity,)* }
            }

            /// Empty where the proxy's record brings the remedy.
            pub(crate) fn remedy(self) -> &'static str {
                match self { $(Self::$code => $remedy,)* }
            }
        }
    };
}

codes! {
    PageFailed: Error, "Open the page in a browser, and read the PHP error log. Its tools were not checked.";
    ConnectionRefused: Error, "";
    NoTools: Error, "Check that the plugin is active, that its script is enqueued, and that it calls \
        document.modelContext.registerTool(). If its tools are on other pages, visit those in a scenario.";
    AbilityMissing: Error, "";
    AbilityNotOffered: Error, "Correct meta.webmcp.capability, or grant that capability. If it belongs to another role, \
        add that role with --role.";
    ScriptFailed: Error, "Build the script, and check the path that is enqueued. A script that uses import must be \
        enqueued as a module, with what it imports among its dependencies.";
    LateGuest: Error, "Let the guest run first: no defer or async on it, and exclude it from plugins that delay scripts.";
    TopLevelOnly: Error, "Register wherever document.modelContext exists. An embedded site is always in a frame.";
    ToolRemoved: Error, "Use registerTool() in both scripts, with a signal to withdraw. provideContext() and \
        clearContext() also take away what other scripts provided.";
    RejectedRegistration: Error, "";
    ReservedName: Error, "";
    NameTaken: Error, "";
    InvalidTool: Error, "";
    TooLarge: Error, "";
    OverLimit: Error, "";
    HostRefused: Error, "";
    FormTool: Error, "";
    NotListed: Error, "Register the tool on a top-level page of this browser to see why it is left out.";
    NameCollision: Error, "Rename them so that their first 64 characters differ by more than case, \".\" or \"-\".";
    InvalidSchema: Error, "Make it valid JSON Schema 2020-12, or name its draft in \"$schema\". An inputSchema has \
        \"type\": \"object\", and \"required\" is a list on the object, not true on a property.";
    ResultMismatch: Error, "Return what the outputSchema describes, or correct the schema. In PHP, an empty array \
        becomes [] and a number read from the database is a string.";
    MapBroken: Error, "Undo the change. If it is meant, run the check with --write-map and commit the new map.";
    PageError: Warning, "Fix the error: a script that throws registers none of the tools after that line.";
    PhpWarning: Warning, "Fix it. Where PHP displays errors, it also breaks the JSON that Abilities answer with.";
    NotSeen: Warning, "Check the hook and the condition that enqueue the script. If it belongs to a page outside the \
        tour, visit that page in a scenario.";
    NotVisited: Warning, "Raise --max-pages, or open these pages in a scenario.";
    SandboxLimit: Warning, "Check this page on a real server, with --url.";
    HttpError: Warning, "Check the path, and whether this user may open it.";
    LeftSite: Warning, "To check that page, give its address to --url.";
    InsecureContext: Warning, "Serve the site over HTTPS, or on localhost.";
    UnportableName: Warning, "Use at most 64 letters, digits, \"_\" and \"-\". One such name can fail a whole request.";
    UnportableSchema: Warning, "Make each schema a plain object with simply named properties, give every array its \
        items, and check combinations in the tool itself. One such schema can fail a whole request.";
    HiddenCharacters: Warning, "Remove them. A model reads them, and a person who reviews the tool does not.";
    RepairedSchema: Warning, "Correct it at the source, since only this proxy repairs it. In PHP, write an empty \
        object as new stdClass(), and give the root \"type\" => \"object\".";
    LegacyApi: Warning, "";
    UnreachedFrame: Warning, "";
    OverBudget: Warning, "Offer fewer tools on each page, shorten descriptions and schemas, and register the most \
        useful tools first.";
    LateRegistration: Warning, "Register while the page loads, or give the promise of the pending work to \
        document.modelContext.waitForToolsUntil() where that exists.";
    FlappingRegistration: Warning, "Register once, and read changing state inside execute(). In React, look for an \
        effect whose dependencies change on every render.";
    NotRegistered: Note, "Check the condition around registerTool(), and whether a Content Security Policy blocks the \
        script. If the tool waits for a click or a call, cover it in a scenario.";
    FrontEndOnly: Note, "If agents need it in wp-admin, enqueue its script on admin_enqueue_scripts as well as on \
        wp_enqueue_scripts.";
    Shadowed: Note, "If the inner page's own copy is not needed, nothing. Otherwise give it another name there.";
    AbilityFiltered: Note, "";
    MapChanged: Note, "To record it, run the check with --write-map and commit the new map.";
    MapUnchecked: Note, "Hold the map to the same kind of run that wrote it.";
    UncheckedSchema: Note, "If the schema is sound, nothing. To have it checked, inline its references and simplify \
        its patterns.";
}
