//! A stand-in for a program, to test drivers with.

use std::str::Lines;

use super::{Fault, Link};

/// Answers with fixed lines, among which `<exit>` closes its output, and keeps what it was sent.
#[derive(Debug)]
pub struct Script {
    answers: Lines<'static>,
    /// The lines that it was sent, with `<close>` and `<restart>` for those calls.
    pub sent: Vec<String>,
}

impl Script {
    /// A program that has these lines to say.
    pub fn new(answers: &'static str) -> Self {
        Self { answers: answers.lines(), sent: Vec::new() }
    }
}

impl Link for Script {
    fn send(&mut self, line: &str) -> Result<(), Fault> {
        self.sent.push(line.to_owned());
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        self.answers.next().filter(|&line| line != "<exit>").map(str::to_owned).ok_or(Fault::Closed)
    }

    fn close_input(&mut self) {
        self.sent.push("<close>".to_owned());
    }

    fn restart(&mut self) -> Result<(), Fault> {
        self.sent.push("<restart>".to_owned());
        Ok(())
    }
}
