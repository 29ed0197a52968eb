//! `CodinGame`'s protocol.

mod driver;
mod server;

pub use driver::CodinGameDriver;
pub use server::CodinGameServer;
