//! `solve` for games of two.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tilewright_catalogue::any::{AnyGame, SolveOptions, Solver, State};
use tilewright_engine::phrases::counted;
use tilewright_engine::search::{Goal, Proof, Score, SearcherBuilder, StopHandle};
use tilewright_engine::{Budget, text};

use super::options::{FILE_LIMIT_BYTES, Solve};
use crate::interrupt::stop_on_interrupt;
use crate::{output, threads};

const MEGABYTES: usize = 256;

/// With this many positions for each thread, every thread takes positions of its own, which wastes
/// less than sharing each one.
const POSITIONS_PER_THREAD: usize = 8;

/// A position, and what was proven of it. A finished game has no proof.
struct Answer<'a> {
    position: &'a State,
    proof: Option<Proof<String>>,
}

impl Solve {
    pub(super) fn solve_duels(&self, game: &'static dyn AnyGame) -> Result<()> {
        let positions = self.positions(game)?;
        let threads = self.threads.unwrap_or_else(threads::all_cores);
        let apart = if positions.len() >= POSITIONS_PER_THREAD * threads { threads } else { 1 };
        let megabytes = self.memory.unwrap_or(MEGABYTES) / apart;
        let search = SearcherBuilder::new().threads(threads / apart).table_megabytes(megabytes);
        let goal = if self.winner { Goal::Winner } else { Goal::Exact };
        let options = SolveOptions { search, goal, is_warm: self.warm };
        let solvers = (0..apart).map(|_| game.solver(&options)).collect::<Result<_>>()?;

        let (stop, began) = (stop_on_interrupt()?, Instant::now());
        let (mut done, mut complete, mut nodes, mut searched) = (0, 0, 0, 0);
        self.solve_all(solvers, &positions, &stop, &mut |answer| {
            done += 1;
            complete += usize::from(answer.proof.as_ref().is_none_or(|proof| proof.complete));
            nodes += answer.proof.as_ref().map_or(0, |proof| proof.nodes);
            searched += answer.proof.as_ref().map_or(0, |proof| proof.positions);
            if self.json { output::json(&answer.json()) } else { output::line(answer.text()) }
        })?;
        if stop.is_stopped() {
            output::note(format_args!("interrupted on position {done} of {}", positions.len()));
        }
        if !self.json {
            let rates = output::search_rates(searched, nodes, began.elapsed());
            let all = counted(done, "position");
            output::line(format_args!("\nSolved {complete} of {all}: searched {rates}"))?;
        }
        Ok(())
    }

    fn positions(&self, game: &'static dyn AnyGame) -> Result<Vec<State>> {
        let mut positions = Vec::new();
        if let Some(text) = &self.position {
            positions.push(game.read(text).context("--position")?);
        }
        for path in &self.files {
            let (file, before) = (text::name(path), positions.len());
            for (number, line) in (1..).zip(text::read(path, FILE_LIMIT_BYTES)?.lines()) {
                let position = read_line(game, line.trim());
                positions.extend(position.with_context(|| format!("{file}, line {number}"))?);
            }
            ensure!(positions.len() > before, "{file}: there is no position");
        }
        for (number, word) in (1..).zip(self.moves.split_whitespace()) {
            let given = counted(positions.len(), "position");
            ensure!(positions.len() == 1, "--moves is for one position, not {given}");
            positions[0].play(word).with_context(|| format!("--moves, move {number}"))?;
        }
        Ok(positions)
    }

    /// Gives each solver a thread, and shows the answers in the order of the positions.
    fn solve_all(
        &self,
        solvers: Vec<Solver>,
        positions: &[State],
        stop: &StopHandle,
        show: &mut dyn FnMut(Answer) -> io::Result<()>,
    ) -> io::Result<()> {
        let limits = Budget::new().time(self.time).nodes(self.nodes).limits().stop(stop.clone());
        let (next, limits, (sender, answers)) = (&AtomicUsize::new(0), &limits, mpsc::channel());
        std::thread::scope(|scope| {
            for (mut solver, sender) in solvers.into_iter().zip(std::iter::repeat(sender)) {
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    while !stop.is_stopped()
                        && let index = next.fetch_add(1, Relaxed)
                        && let Some(position) = positions.get(index)
                    {
                        let proof = solver(position.contest(), limits);
                        let _ = sender.send((index, Answer { position, proof }));
                    }
                })?;
            }
            let (mut waiting, mut shown) = (BTreeMap::new(), 0);
            for (index, answer) in answers {
                waiting.insert(index, answer);
                while let Some(answer) = waiting.remove(&shown) {
                    show(answer).inspect_err(|_| stop.stop())?;
                    shown += 1;
                }
            }
            Ok(())
        })
    }
}

/// The position on a line, which may be followed by a number. A blank line or a remark has none.
fn read_line(game: &'static dyn AnyGame, line: &str) -> Result<Option<State>> {
    if line.is_empty() {
        return Ok(None);
    }
    game.read(line).map(Some).or_else(|error| match line.rsplit_once(char::is_whitespace) {
        _ if text::without_comment(line).is_empty() => Ok(None),
        Some((text, last)) if last.parse::<i64>().is_ok() => {
            game.read(text.trim_end()).map(Some).map_err(|_| error)
        }
        _ => Err(error),
    })
}

impl Answer<'_> {
    fn json(&self) -> Value {
        let (position, proof) = (self.position, self.proof.as_ref());
        let exact = proof.and_then(Proof::score);
        let value =
            |score: Score| score.value().saturating_mul(position.score_per_point().unwrap_or(1));
        let bound =
            |score: Score| (score.value().abs() != Score::MAX_ESTIMATE).then(|| value(score));
        json!({
            "position": position.to_text(),
            "to_move": position.sides()[position.next_seat()],
            "result": position.result(),
            "best_move": proof.map(|proof| &proof.best_move),
            "score": proof.map(|proof| value(Score::DRAW.max(proof.lower).min(proof.upper))),
            "plies_to_end": exact.and_then(Score::plies_to_end),
            "margin": position.score_per_point().and(exact).map(Score::value),
            "proven": proof.is_none() || exact.is_some(),
            "winner_only": exact.is_none() && proof.is_some_and(|proof| proof.sign().is_some()),
            "lower": proof.and_then(|proof| bound(proof.lower)),
            "upper": proof.and_then(|proof| bound(proof.upper)),
            "nodes": proof.map_or(0, |proof| proof.nodes),
            "positions": proof.map_or(0, |proof| proof.positions),
            "seconds": proof.map_or(0.0, |proof| proof.elapsed.as_secs_f64()),
        })
    }

    fn text(&self) -> String {
        let (position, words) = (self.position.to_text(), |score| self.in_words(score));
        let Some(proof) = &self.proof else {
            let (result, ending) =
                self.position.result().zip(self.position.ending()).unwrap_or_default();
            return format!(
                "{position}: the game is over: {}",
                self.position.result_phrase(result, ending)
            );
        };
        let mv = &proof.best_move;
        match (proof.score(), proof.sign()) {
            (Some(score), _) => format!("{position}: {}, by {mv}", words(score)),
            (_, Some(sign)) if sign.is_gt() => {
                format!("{position}: {} or better, by {mv}", words(proof.lower))
            }
            (_, Some(_)) => format!("{position}: {} or worse", words(proof.upper)),
            _ => format!("{position}: unsolved"),
        }
    }

    fn in_words(&self, score: Score) -> String {
        let has_margin = self.position.score_per_point().is_some();
        match score.value() {
            0 => "draw".to_owned(),
            _ if !has_margin && score.plies_to_end().is_some() => score.to_string(),
            points @ 1.. if has_margin => format!("win by {points}"),
            points if has_margin => format!("loss by {}", -points),
            1.. => "win".to_owned(),
            _ => "loss".to_owned(),
        }
    }
}
