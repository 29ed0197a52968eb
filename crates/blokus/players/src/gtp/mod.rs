//! The Go Text Protocol, in Pentobi's dialect.

mod driver;
mod server;

pub use driver::GtpDriver;
pub use server::GtpServer;
