//! JSON Schema: whether a tool's schemas are sound, and whether a result fits one.

use boon::{CompileError, Compiler, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::Value;

const LOCATION: &str = "https://tool.invalid/schema";

pub struct Schema {
    schemas: Schemas,
    index: SchemaIndex,
}

#[derive(Clone)]
pub enum Flaw {
    Invalid(String),
    /// It may be sound, but uses something that the validator lacks.
    Unsupported(String),
}

impl Schema {
    /// Reads a schema as the draft that its `$schema` names, else as 2020-12, which is MCP's default.
    pub fn compile(text: &str) -> Result<Self, Flaw> {
        let value: Value = serde_json::from_str(text).map_err(|error| Flaw::Invalid(error.to_string()))?;
        let mut compiler = Compiler::new();
        // A site's `$ref` must load nothing, and the default loader reads files.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        let mut schemas = Schemas::new();
        compiler.add_resource(LOCATION, value).map_err(flaw)?;
        let index = compiler.compile(LOCATION, &mut schemas).map_err(flaw)?;
        Ok(Self { schemas, index })
    }

    /// Each place where `value` does not fit, with the reason.
    pub fn violations(&self, value: &Value) -> Vec<String> {
        let Err(error) = self.schemas.validate(value, self.index) else { return Vec::new() };
        causes(&error).into_iter().map(describe).collect()
    }
}

fn flaw(error: CompileError) -> Flaw {
    let pattern = || Flaw::Unsupported("has a pattern with look-around, a back-reference or a syntax error".into());
    match &error {
        CompileError::ValidationError { src, .. } => {
            let is_pattern = |cause: &&ValidationError| matches!(cause.kind, ErrorKind::Format { want: "regex", .. });
            let cause = causes(src).into_iter().find(|cause| !is_pattern(cause));
            cause.map_or_else(pattern, |cause| Flaw::Invalid(describe(cause)))
        }
        CompileError::InvalidRegex { .. } => pattern(),
        CompileError::LoadUrlError { url, .. }
        | CompileError::UnsupportedUrlScheme { url }
        | CompileError::UnsupportedDraft { url } => {
            Flaw::Unsupported(format!("refers to {}, which is not fetched", url.replace("https://tool.invalid/", "")))
        }
        _ => Flaw::Invalid(error.to_string().replace(LOCATION, "")),
    }
}

/// The innermost errors, since the outer ones only say that something inside failed.
fn causes<'e, 's, 'v>(error: &'e ValidationError<'s, 'v>) -> Vec<&'e ValidationError<'s, 'v>> {
    match error.kind {
        _ if error.causes.is_empty() => vec![error],
        // Every alternative failed, and the one that got furthest was most likely meant.
        ErrorKind::AnyOf | ErrorKind::OneOf(_) => {
            let depth = |found: &Vec<&ValidationError>| found.iter().map(|e| e.instance_location.tokens.len()).max();
            error.causes.iter().rev().map(causes).max_by_key(depth).unwrap_or_default()
        }
        _ => error.causes.iter().flat_map(causes).collect(),
    }
}

fn describe(error: &ValidationError) -> String {
    let reason = match &error.kind {
        // These two would quote the value, which may be a secret.
        ErrorKind::Pattern { want, .. } => format!("does not match the pattern {want}"),
        ErrorKind::Format { want, .. } => format!("is not a valid {want}"),
        kind => kind.to_string().replace(LOCATION, ""),
    };
    match error.instance_location.to_string().as_str() {
        "" => format!("at the root, {reason}"),
        place => format!("at {place}, {reason}"),
    }
}
