//! `solve` for games of one side.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use tilewright_catalogue::any::{AnyGame, Engine, Question, Record, State};
use tilewright_engine::phrases::{counted, grouped};
use tilewright_engine::search::Report;
use tilewright_engine::{Budget, SplitMix, text};

use super::options::{FILE_LIMIT_BYTES, Solve};
use crate::interrupt::stop_on_interrupt;
use crate::{output, searching};

/// A board, and the game on it so far. Every move and point in it has passed the rules.
struct Attempt {
    name: String,
    game: Record,
    /// Whether nothing after the given moves scores more.
    is_exact: bool,
    nodes: u64,
    positions: u64,
    elapsed: Duration,
}

impl Attempt {
    fn new(name: String, start: State) -> Self {
        let game = Record::new(start);
        Self { name, game, is_exact: true, nodes: 0, positions: 0, elapsed: Duration::ZERO }
    }

    fn play(&mut self, word: &str) -> Result<()> {
        let place = format!("{}, move {}", self.name, self.game.moves.len() + 1);
        self.game.moves.push(self.game.end.play(word).context(place)?);
        Ok(())
    }

    fn score(&self) -> i64 {
        let end = &self.game.end;
        let at_end = || if end.is_over() { end.scores()[0] as i64 } else { 0 };
        end.points().first().copied().unwrap_or_else(at_end)
    }

    /// The solver gives the whole game at once, and other players a move at a time.
    fn finish(
        &mut self,
        engine: &mut Engine,
        question: &Question,
        bar: &ProgressBar,
    ) -> Result<()> {
        engine.new_game(0);
        loop {
            let mut show = |report: &Report<String>| {
                let expected = self.score() + report.value_of(report.score);
                bar.set_message(format!("{}: {expected} so far", self.name));
            };
            let Some(answer) = engine.think(&self.game, question, Some(&mut show))? else {
                return Ok(());
            };
            let Report { proven, nodes, positions, elapsed, ref lines, .. } = answer.report;
            lines[0].moves.iter().try_for_each(|word| self.play(word))?;
            self.is_exact &= proven;
            (self.nodes, self.elapsed) = (self.nodes + nodes, self.elapsed + elapsed);
            self.positions += positions;
        }
    }

    fn json(&self) -> Value {
        let Record { start, moves, end, .. } = &self.game;
        let mut object = json!({
            "name": self.name,
            "board": start.to_text(),
            "score": self.score(),
            "moves": moves.iter().map(|word| end.move_to_json(word)).collect::<Vec<_>>(),
            "proven": self.is_exact,
            "nodes": self.nodes,
            "positions": self.positions,
            "seconds": self.elapsed.as_secs_f64(),
        });
        end.json_facts().into_iter().for_each(|(field, value)| object[field] = value);
        object
    }
}

impl Solve {
    /// Solves each board in turn.
    pub(super) fn solve_puzzles(&self, game: &'static dyn AnyGame) -> Result<()> {
        ensure!(!self.winner && !self.warm, "--winner and --warm are for games of two");
        let mut attempts = self.boards(game)?;
        for attempt in &mut attempts {
            self.moves.split_whitespace().try_for_each(|word| attempt.play(word))?;
        }
        let player = self.player.clone().map_or_else(|| "default".parse(), Ok)?;
        let mut engine = searching::engine(game, &player, self.threads, ("--memory", self.memory))?;
        let (budget, stop) =
            (Budget::new().time(self.time).nodes(self.nodes), stop_on_interrupt()?);
        let question = Question { budget, stop: stop.clone(), ..Question::default() };

        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} boards, {elapsed}  {msg}")?;
        let bar = ProgressBar::new(attempts.len() as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        if io::stderr().is_terminal() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        let mut done = 0;
        while let Some(attempt) = attempts.get_mut(done).filter(|_| done == 0 || !stop.is_stopped())
        {
            attempt.finish(&mut engine, &question, &bar)?;
            bar.suspend(|| self.print(attempt))?;
            bar.inc(1);
            done += 1;
        }
        bar.finish_and_clear();
        if stop.is_stopped() {
            output::note(format_args!("interrupted on board {done} of {}", attempts.len()));
        }
        Ok(if self.json { Ok(()) } else { print_table(&attempts[..done]) }?)
    }

    fn boards(&self, game: &'static dyn AnyGame) -> Result<Vec<Attempt>> {
        let mut attempts = Vec::new();
        if let Some(text) = &self.position {
            attempts.push(Attempt::new("board".to_owned(), game.read(text).context("--position")?));
        }
        let mut random = SplitMix::new(self.seed.unwrap_or(1));
        for number in 1..=self.random.unwrap_or_default() {
            let board = game.adopt(&*game.deal((number - 1).into(), &mut random));
            attempts.push(Attempt::new(format!("random {number}"), board));
        }
        for path in &self.files {
            let (file, text) = (text::name(path), text::read(path, FILE_LIMIT_BYTES)?);
            let mut boards = game.read_boards(&text).context(file.clone())?;
            if boards.is_empty() {
                boards.push(game.read(text.trim()).context(file.clone())?);
            }
            let is_alone = boards.len() == 1;
            let name = |number| if is_alone { file.clone() } else { format!("{file} #{number}") };
            attempts
                .extend((1..).zip(boards).map(|(number, board)| Attempt::new(name(number), board)));
        }
        let given = counted(attempts.len(), "board");
        ensure!(
            attempts.len() == 1 || self.moves.trim().is_empty(),
            "--moves is for one board, not {given}"
        );
        Ok(attempts)
    }

    fn print(&self, attempt: &Attempt) -> io::Result<()> {
        if self.json {
            return output::json(&attempt.json());
        }
        let (name, score) = (&attempt.name, attempt.score());
        output::line(format_args!("{name}: {score} points\n{}\n", attempt.game.moves.join(" ")))
    }
}

fn print_table(attempts: &[Attempt]) -> io::Result<()> {
    let width = attempts.iter().map(|attempt| attempt.name.chars().count()).fold(5, usize::max);
    output::line(format_args!("{:width$}      Score  Moves  Left  Seconds", "Board"))?;
    for attempt @ Attempt { name, game, is_exact, elapsed, .. } in attempts {
        let (score, moves) = (signed(attempt.score()), game.moves.len());
        let left = attempt.json()["left"].as_u64().map_or("-".to_owned(), |left| left.to_string());
        let (seconds, proven) =
            (elapsed.as_secs_f64(), if *is_exact { "  proven best" } else { "" });
        output::line(format_args!(
            "{name:width$} {score:>10} {moves:6} {left:>5} {seconds:8.2}{proven}"
        ))?;
    }
    let total = signed(attempts.iter().map(Attempt::score).sum());
    output::line(format_args!("{:width$} {total:>10}", "Total"))
}

fn signed(score: i64) -> String {
    format!("{}{}", if score < 0 { "-" } else { "" }, grouped(score.unsigned_abs()))
}
