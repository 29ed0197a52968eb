//! `perft` with no depth: a game's whole suite.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use tilewright_engine::movegen::{AnySuite, Check, Mishap};
use tilewright_engine::phrases::{counted, to_strings};

use super::program::Examinee;
use crate::output;

/// Prints each position with its counts.
pub fn write(suite: &AnySuite, as_json: bool) -> Result<()> {
    if !as_json {
        output::line("# position ; sequences of 1 move ; of 2 moves ; and so on")?;
    }
    for case in suite.cases() {
        if as_json {
            let divide = case.divide().into_iter().map(|(word, paths)| (word, paths.into()));
            output::json(&json!({
                "position": case.line(),
                "depth": case.depth(),
                "counts": case.counts(),
                "divide": divide.collect::<Map<_, _>>(),
                "rules": suite.rules_of(case),
            }))?;
        } else {
            output::line(format_args!(
                "{} ; {}",
                case.line(),
                to_strings(&case.counts()).join(" ; ")
            ))?;
        }
    }
    Ok(())
}

/// Puts a program through the suite. It is an error only if the program cannot be started.
pub fn check(suite: &AnySuite, command: &str, timeout: Duration) -> Result<Check> {
    let (began, mut program, mut refusal) = (Instant::now(), Examinee::new(command, timeout), None);
    output::note(format_args!("Checking {} positions or more", suite.cases().len()));
    let check = suite.check_batches(&mut |cases| {
        program.answer(cases).unwrap_or_else(|error| {
            refusal = Some(error);
            vec![Err(Mishap::Lost(String::new()))]
        })
    });
    refusal.map_or(Ok(()), Err).context("--against")?;
    let runs = counted(program.runs, "run");
    output::note(format_args!("That took {:.1?}, in {runs} of your program", began.elapsed()));
    Ok(check)
}

/// A check's report, as JSON.
pub fn json(check: &Check) -> Value {
    let rules = check.rules.iter();
    let rules =
        rules.map(|it| json!({ "rule": it.rule, "positions": it.positions, "kinds": it.kinds }));
    let difference = check.failure.as_ref().map(|it| {
        json!({ "position": it.position, "depth": it.depth, "move": it.mv, "fault": it.fault, "rule": it.rule })
    });
    json!({
        "positions": check.positions,
        "rules": rules.collect::<Value>(),
        "pairs": check.pairs,
        "left_out": check.left_out,
        "difference": difference,
    })
}
