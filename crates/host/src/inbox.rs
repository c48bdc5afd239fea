//! How the parts of the host reach the core without knowing who drives it.

use std::rc::Rc;

use toolhoist_core::Input;

use crate::value::Js;

#[derive(Clone)]
pub struct Inbox(Rc<dyn Fn(Input<Js>)>);

impl Inbox {
    pub fn new(handle: impl Fn(Input<Js>) + 'static) -> Self {
        Self(Rc::new(handle))
    }

    /// The input's effects may run before this returns, so the sender must hold no borrow.
    pub fn send(&self, input: Input<Js>) {
        (self.0)(input);
    }
}
