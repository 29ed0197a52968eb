//! `tilewright solve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use tilewright::samegame::{self, Move, Position};
use tilewright::search::{Limits, Report};
use tilewright::{Budget, Game, Player, PlayerSpec, Roster, SplitMix, parse_duration, text};
use tilewright_catalogue::phrases::{counted, grouped, words};

use crate::interrupt::stop_on_interrupt;
use crate::{output, searching, threads};

/// Room for tens of thousands of boards.
const FILE_LIMIT_BYTES: u64 = 16 << 20;

/// Find high-scoring games for puzzle boards
///
/// The search sizes itself to the time and memory given. Ctrl-C prints the best game so far and
/// leaves out the remaining boards.
#[derive(Args)]
#[command(group = ArgGroup::new("boards").required(true), after_help = "\
Examples:
  tilewright solve samegame board.txt --time 20s
  tilewright solve samegame board.txt --moves \"3,0 7,2\" --json
  tilewright solve samegame --random 20 --seed 5 --threads 1")]
pub struct Solve {
    /// The game
    #[arg(ignore_case = true)]
    game: Puzzle,
    /// Files of one or more boards; - is standard input
    #[arg(group = "boards", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A board, with its rows joined by /
    #[arg(long, group = "boards", value_name = "TEXT")]
    position: Option<String>,
    /// Solve this many random boards of 15×15 tiles in five colours
    #[arg(long, group = "boards", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    random: Option<u16>,
    /// Seeds the random boards [default: 1]
    #[arg(long, value_name = "N", requires = "random")]
    seed: Option<u64>,
    /// Moves to begin with, parted by spaces. They count in the score
    #[arg(long, value_name = "M M …", default_value = "", hide_default_value = true)]
    moves: String,
    /// Search each board for this long [default: 1s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Search this many positions of each board
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The most memory to use, in megabytes [default: 600]
    #[arg(long, visible_alias = "hash", value_name = "MB")]
    memory: Option<usize>,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Who solves: a name with options, such as default:weights=my.toml
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
}

/// The games of one player.
#[derive(Clone, Copy, ValueEnum)]
enum Puzzle {
    Samegame,
}

/// A board, and the game on it so far. Every move and point in it has passed the rules.
struct Attempt {
    name: String,
    start: Position,
    now: Position,
    moves: Vec<Move>,
    score: u32,
    /// Whether nothing after the given moves scores more.
    is_exact: bool,
    nodes: u64,
    elapsed: Duration,
}

impl Attempt {
    fn new(name: String, start: &Position) -> Self {
        let (moves, elapsed) = (Vec::new(), Duration::ZERO);
        Self {
            name,
            start: *start,
            now: *start,
            moves,
            score: 0,
            is_exact: true,
            nodes: 0,
            elapsed,
        }
    }

    fn play(&mut self, mv: Result<Move>) -> Result<()> {
        let place = format!("{}, move {}", self.name, self.moves.len() + 1);
        let mv = mv.context(place.clone())?;
        self.score += self.now.try_play(mv).context(place)?;
        self.moves.push(mv);
        Ok(())
    }

    /// The solver gives the whole game at once, and other players a move at a time.
    fn finish(
        &mut self,
        player: &mut dyn Player<Position>,
        limits: &Limits,
        bar: &ProgressBar,
    ) -> Result<()> {
        player.new_game(0);
        while self.now.count_moves() > 0 {
            let mut show = |report: &Report<Move>| {
                bar.set_message(format!(
                    "{}: {} so far",
                    self.name,
                    self.score as i32 + report.score.value()
                ));
            };
            let report = player.think(&self.now, limits, &mut show)?;
            report.lines[0].moves.iter().try_for_each(|&mv| self.play(Ok(mv)))?;
            self.is_exact &= report.proven;
            (self.nodes, self.elapsed) = (self.nodes + report.nodes, self.elapsed + report.elapsed);
        }
        Ok(())
    }

    fn json(&self) -> serde_json::Value {
        let left = self.now.tiles_left();
        json!({
            "name": self.name,
            "board": self.start.to_string(),
            "score": self.score,
            "moves": self.moves.iter().map(|mv| [mv.column, mv.row]).collect::<Vec<_>>(),
            "cleared": left == 0,
            "left": left,
            "proven": self.is_exact,
            "nodes": self.nodes,
            "seconds": self.elapsed.as_secs_f64(),
        })
    }
}

impl Solve {
    /// Solves each board in turn.
    pub fn run(&self) -> Result<()> {
        let Puzzle::Samegame = self.game;
        let mut attempts = self.boards()?;
        for attempt in &mut attempts {
            self.moves
                .split_whitespace()
                .try_for_each(|word| attempt.play(word.parse().map_err(Into::into)))?;
        }
        let spec = searching::spec(&self.player, self.threads, self.memory).context("--memory")?;
        let mut player = Position::player(&spec, &mut output::warn).context("--player")?;
        let given = Budget::new().time(self.time).nodes(self.nodes);
        let limits = searching::limits(&spec, given).stop(stop_on_interrupt()?);

        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} boards, {elapsed}  {msg}")?;
        let bar = ProgressBar::new(attempts.len() as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        if io::stderr().is_terminal() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        let mut done = 0;
        while let Some(attempt) =
            attempts.get_mut(done).filter(|_| done == 0 || !limits.is_stopped())
        {
            attempt.finish(&mut *player, &limits, &bar)?;
            bar.suspend(|| self.print(attempt))?;
            bar.inc(1);
            done += 1;
        }
        bar.finish_and_clear();
        if limits.is_stopped() {
            output::note(format_args!("interrupted on board {done} of {}", attempts.len()));
        }
        Ok(if self.json { Ok(()) } else { print_table(&attempts[..done]) }?)
    }

    fn boards(&self) -> Result<Vec<Attempt>> {
        let mut attempts = Vec::new();
        if let Some(text) = &self.position {
            attempts.push(Attempt::new("board".to_owned(), &text.parse().context("--position")?));
        }
        let mut random = SplitMix::new(self.seed.unwrap_or(1));
        for number in 1..=self.random.unwrap_or_default() {
            attempts.push(Attempt::new(
                format!("random {number}"),
                &Position::random(15, 15, 5, &mut random),
            ));
        }
        for path in &self.files {
            let file = text::name(path);
            let boards = samegame::read_boards(&text::read(path, FILE_LIMIT_BYTES)?)
                .context(file.clone())?;
            let name =
                |number| if boards.len() > 1 { format!("{file} #{number}") } else { file.clone() };
            attempts.extend(
                (1..).zip(&boards).map(|(number, board)| Attempt::new(name(number), board)),
            );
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
        let Attempt { name, score, moves, .. } = attempt;
        output::line(format_args!("{name}: {score} points\n{}\n", words(moves).join(" ")))
    }
}

fn print_table(attempts: &[Attempt]) -> io::Result<()> {
    let width = attempts.iter().map(|attempt| attempt.name.chars().count()).fold(5, usize::max);
    output::line(format_args!("{:width$}      Score  Moves  Left  Seconds", "Board"))?;
    for Attempt { name, now, moves, score, is_exact, elapsed, .. } in attempts {
        let (score, moves, left) = (grouped((*score).into()), moves.len(), now.tiles_left());
        let (seconds, proven) =
            (elapsed.as_secs_f64(), if *is_exact { "  proven best" } else { "" });
        output::line(format_args!(
            "{name:width$} {score:>10} {moves:6} {left:5} {seconds:8.2}{proven}"
        ))?;
    }
    let total = grouped(attempts.iter().map(|attempt| u64::from(attempt.score)).sum());
    output::line(format_args!("{:width$} {total:>10}", "Total"))
}
