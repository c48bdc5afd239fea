//! The proxy's own data as page values. A serde serializer would do, at a tenth of the wasm's size.

use alloc::rc::Rc;
use alloc::string::String;

use crate::{DocumentId, PageValue};

/// Data that [`PageValue::of`] takes.
pub trait Plain {
    /// The same data as serde would give it.
    fn to_value<V: PageValue>(&self) -> V;
}

macro_rules! plain {
    ($($type:ty: $value:ident => $made:expr,)*) => {$(
        impl Plain for $type {
            fn to_value<V: PageValue>(&self) -> V {
                let $value = self;
                $made
            }
        }
    )*};
}

plain! {
    str: text => V::text(text),
    String: text => V::text(text),
    Rc<str>: text => V::text(text),
    bool: flag => V::flag(*flag),
    f64: number => V::number(*number),
    u32: number => V::number(f64::from(*number)),
    DocumentId: id => V::of(&id.0),
}

/// Declares an enum whose variants have a name in the public API.
macro_rules! named {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $crate::Plain for $name {
            fn to_value<V: $crate::PageValue>(&self) -> V {
                V::text(match self {
                    $(Self::$variant => $text,)*
                })
            }
        }
    };
}
pub(crate) use named;
