//! The rules and the notation of `SameGame`.

mod layouts;
mod oracle;
mod reference;
