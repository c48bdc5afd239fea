//! Tools that are not on the open page. Each is a hint, which a visit corrects.

mod memory;
mod page_path;

pub(crate) use memory::{Hint, Memory};
pub(crate) use page_path::page_path;
