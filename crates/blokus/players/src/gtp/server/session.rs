//! What each GTP command does.

use std::cmp::Ordering;
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, iter};

use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::phrases::excerpt;
use tilewright_engine::search::Score;
use tilewright_engine::{Budget, PlayerSpec, text};

use super::board::{self, Board, Search};
use super::clock::Clocks;
use crate::{StartRule, sgf};

/// What follows the `=` or the `?`.
pub(super) type Answer = Result<String, String>;

/// How many moves `move_values` lists when there is no tree.
const VALUED_MOVES: usize = 10;

/// The parameters that scripts for Pentobi set, with the values that we always have.
const FIXED_PARAMETERS: [(&str, &str); 2] = [("param", "use_book"), ("param_base", "resign")];

/// Each command, with its arguments.
const COMMANDS: &[(&str, &str)] = &[
    ("all_legal", "COLOUR"),
    ("boardsize", "SIZE"),
    ("clear_board", ""),
    ("cputime", ""),
    ("final_score", ""),
    ("g", ""),
    ("genmove", "COLOUR"),
    ("get_place", "COLOUR"),
    ("get_value", ""),
    ("known_command", "COMMAND"),
    ("komi", "NUMBER"),
    ("list_commands", ""),
    ("loadsgf", "FILE [MOVE_NUMBER]"),
    ("move_values", ""),
    ("name", ""),
    ("p", "MOVE"),
    ("param", "[use_book 0|1]"),
    ("param_base", "[resign 0|1]"),
    ("play", "COLOUR MOVE"),
    ("protocol_version", ""),
    ("quit", ""),
    ("reg_genmove", "COLOUR"),
    ("savesgf", "FILE"),
    ("set_game", "GAME"),
    ("set_random_seed", "SEED"),
    ("showboard", ""),
    ("tilewright-limits", "[LIMIT=VALUE,…]"),
    ("tilewright-position", "POSITION"),
    ("tilewright-search", ""),
    ("tilewright-set", "OPTION VALUE"),
    ("time_left", "COLOUR SECONDS MOVES"),
    ("time_settings", "MAIN_SECONDS PERIOD_SECONDS MOVES"),
    ("undo", ""),
    ("version", ""),
];

pub(super) struct Session {
    /// The limit when there is no other.
    pub move_time: Duration,
    pub has_quit: bool,
    /// What it calls itself, in place of its player's name.
    pub name: Option<String>,
    board: Box<dyn Board>,
    spec: PlayerSpec,
    rule: StartRule,
    clocks: Clocks,
    /// What `tilewright-limits` has put in place of the clocks.
    limits: Budget,
    /// The last search, and what it was allowed.
    last: Option<(Search, Budget)>,
    /// The games begun, which seeds each one's random choices.
    games: u64,
    searching: Duration,
}

impl Session {
    pub fn new(board: Box<dyn Board>, spec: PlayerSpec, rule: StartRule) -> Self {
        Self {
            move_time: Duration::from_secs(1),
            has_quit: false,
            name: None,
            board,
            spec,
            rule,
            clocks: Clocks::default(),
            limits: Budget::default(),
            last: None,
            games: 0,
            searching: Duration::ZERO,
        }
    }

    pub fn answer(&mut self, name: &str, arguments: &str) -> Answer {
        let Some((name, usage)) = COMMANDS.iter().find(|(known, _)| *known == name) else {
            return Err("unknown command".to_owned());
        };
        let words: Vec<&str> = arguments.split_whitespace().collect();
        match self.ask(name, &words)? {
            Some(answer) => Ok(answer),
            None if self.change(name, &words, arguments)? => Ok(String::new()),
            None => Err(format!("usage: {name} {usage}")),
        }
    }

    /// The answer, if this is a well-formed command that has one.
    fn ask(&mut self, name: &str, words: &[&str]) -> Result<Option<String>, String> {
        Ok(Some(match (name, words) {
            ("protocol_version", []) => "2".to_owned(),
            ("name", []) => self.own_name().unwrap_or("Tilewright").to_owned(),
            ("version", []) => self.own_name().map_or(env!("CARGO_PKG_VERSION"), |_| "").to_owned(),
            ("known_command", [name]) => COMMANDS.iter().any(|known| known.0 == *name).to_string(),
            ("list_commands", []) => lines(COMMANDS.iter().map(|known| known.0.to_owned())),
            ("param" | "param_base", []) => {
                let own = FIXED_PARAMETERS.iter().filter(|fixed| fixed.0 == name);
                lines(own.map(|(_, parameter)| format!("{parameter} 0")))
            }
            ("cputime", []) => format!("{:.2}", cpu_time().unwrap_or(self.searching).as_secs_f64()),
            ("showboard", []) => format!("\n{}", self.board.diagram()),
            ("all_legal", [colour]) => self.board.placements(self.board.colour(colour)?).join("\n"),
            ("final_score", []) => self.board.result(),
            ("get_place", [colour]) => {
                place(&self.board.points(), self.board.seat(self.board.colour(colour)?))
            }
            ("reg_genmove", [colour]) => self.search(self.board.colour(colour)?),
            ("genmove", [colour]) => self.generate(self.board.colour(colour)?)?,
            ("g", []) => self.generate(self.board.mover())?,
            ("get_value", []) => {
                let (search, _) = self.last.as_ref().ok_or("no move has been searched for")?;
                format!("{:.3}", chance(search.moves[0].1, search))
            }
            ("move_values", []) => self.move_values(),
            ("tilewright-search", []) => self.last.as_ref().map_or_else(String::new, |last| {
                let Search { moves, depth, nodes, .. } = &last.0;
                format!("depth {depth} nodes {nodes} score {}", moves[0].1.value())
            }),
            _ => return Ok(None),
        }))
    }

    /// Obeys a command that has an empty answer, or says that this is none.
    fn change(&mut self, name: &str, words: &[&str], arguments: &str) -> Result<bool, String> {
        match (name, words) {
            ("quit", []) => self.has_quit = true,
            ("clear_board", []) => self.new_game(),
            ("set_game", [_, ..]) => {
                if !self.board.is_called(&words.join(" ")) {
                    self.board = self.other_board(&words.join(" "))?;
                }
                self.new_game();
            }
            ("boardsize", [size]) if size.parse() == Ok(self.board.size()) => self.new_game(),
            ("boardsize", [_]) => return Err("unacceptable size".to_owned()),
            // Go's controllers send it unasked, and Blokus has none.
            ("komi", [komi]) if komi.parse::<f64>().is_ok() => {}
            ("param" | "param_base", &[parameter, "0" | "1"])
                if FIXED_PARAMETERS.contains(&(name, parameter)) => {}
            ("play", [colour, _, ..]) => {
                self.board.play(self.board.colour(colour)?, first_word(arguments).1)?;
            }
            ("p", [_, ..]) => self.board.play(self.board.mover(), arguments)?,
            ("undo", []) => self.board.undo()?,
            ("loadsgf", [_, ..]) => self.load(arguments)?,
            ("savesgf", [_, ..]) => save(unquoted(arguments), &self.board.to_sgf()?)?,
            ("time_settings", [main, period, moves]) => {
                self.clocks = Clocks::new(main, period, moves)?;
            }
            ("time_left", [colour, time, moves]) => {
                self.clocks.set_left(self.board.seat(self.board.colour(colour)?), time, moves)?;
            }
            ("set_random_seed", [seed]) => {
                self.set_option("seed", seed)?;
                self.games = 0;
            }
            ("tilewright-set", [option, _, ..]) => {
                self.set_option(option, first_word(arguments).1)?;
            }
            ("tilewright-position", [_, ..]) => self.board.set_position(arguments)?,
            ("tilewright-limits", _) => {
                let spec = format!("limits:{arguments}").parse::<PlayerSpec>();
                self.limits = spec.map_err(|cause| cause.to_string())?.budget;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn own_name(&self) -> Option<&str> {
        self.name.as_deref().or(self.board.own_name(&self.spec))
    }

    /// A user's player knows one game, and a built-in one must not stand in for it in another.
    fn other_board(&self, game: &str) -> Result<Box<dyn Board>, String> {
        match self.board.own_name(&self.spec) {
            Some(player) => Err(format!("{player} plays only {}", self.board.game())),
            None => board::named(game, self.rule, &self.spec),
        }
    }

    fn new_game(&mut self) {
        self.games += 1;
        self.board.clear(self.rule, self.games);
        self.clocks.reset();
        self.last = None;
    }

    fn set_option(&mut self, option: &str, value: &str) -> Result<(), String> {
        let mut spec = self.spec.clone();
        spec.set(option, value).map_err(|cause| cause.to_string())?;
        self.board.set_player(&spec).map_err(|cause| cause.to_string())?;
        self.spec = spec;
        Ok(())
    }

    fn search(&mut self, colour: usize) -> String {
        let per_move = Budget::new().time(self.move_time);
        let clock = self.clocks.budget(self.board.seat(colour));
        let budget = self.limits.or(clock).capped_by(self.spec.budget).or(per_move);
        let began = Instant::now();
        self.last = self.board.search(colour, &budget.limits()).map(|search| (search, budget));
        self.searching += began.elapsed();
        self.last.as_ref().map_or("pass", |(search, _)| &search.moves[0].0).to_owned()
    }

    fn generate(&mut self, colour: usize) -> Answer {
        let began = Instant::now();
        let mv = self.search(colour);
        // As in Pentobi, a generated pass is not a move for `undo` to take back.
        if self.last.is_some() {
            self.board.play(colour, &mv)?;
            self.clocks.charge(self.board.seat(colour), began.elapsed());
        }
        Ok(mv)
    }

    fn move_values(&mut self) -> String {
        let Some((last, budget)) = &self.last else { return String::new() };
        let line =
            |mv: &str, visits: u64, value: f64| format!("{visits} {visits}.0 {value:.3} {mv}");
        if !last.visits.is_empty() {
            let moves = last.visits.iter();
            return lines(
                moves.map(|(mv, visits, score)| line(mv, (*visits).into(), chance(*score, last))),
            );
        }
        // Alpha-beta and the solver count no visits, and learn little about any move but the best.
        let Some(search) = self.board.search_again(&budget.limits().lines(VALUED_MOVES)) else {
            return String::new();
        };
        let moves = search.moves.iter().zip(iter::once(search.nodes.max(1)).chain(iter::repeat(0)));
        lines(moves.map(|((mv, score), visits)| line(mv, visits, chance(*score, &search))))
    }

    fn load(&mut self, arguments: &str) -> Result<(), String> {
        let numbered = arguments
            .rsplit_once(' ')
            .and_then(|(file, number)| Some((file.trim_end(), number.parse::<i64>().ok()?)));
        let (file, number) = numbered.unwrap_or((arguments, i64::MAX));
        if number < 1 {
            return Err(format!("moves are numbered from 1, not {number}"));
        }
        let (path, moves) = (unquoted(file), usize::try_from(number - 1).unwrap_or(usize::MAX));
        if path == Path::new("-") {
            return Err("standard input holds the commands, not a record".to_owned());
        }
        let record = text::read(path, sgf::MAX_BYTES as u64).map_err(|cause| cause.to_string())?;
        let in_file = |cause: String| format!("{}: {cause}", path.display());
        let game = sgf::game_name(&record).map_err(|cause| in_file(cause.to_string()))?;
        if game == self.board.game() {
            self.board.load(&record, self.rule, moves).map_err(in_file)?;
        } else {
            let mut board = self.other_board(game)?;
            board.load(&record, self.rule, moves).map_err(in_file)?;
            self.board = board;
        }
        self.last = None;
        Ok(())
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join("\n")
}

fn unquoted(file: &str) -> &Path {
    Path::new(file.trim_matches('"'))
}

fn save(path: &Path, record: &str) -> Result<(), String> {
    let cannot_write =
        |cause: &dyn Display| format!("cannot write {}: {cause}", excerpt(&path.to_string_lossy()));
    if path.parent().is_some_and(|folder| !folder.join(".").is_dir()) {
        return Err(cannot_write(&"there is no such folder"));
    }
    text::replace(path, record.as_bytes()).map_err(|cause| cannot_write(&cause))
}

fn place(points: &[u32], seat: usize) -> String {
    let own = points[seat];
    let count = |order| points.iter().filter(|other| (*other).cmp(&own) == order).count();
    let shared = if count(Ordering::Equal) > 1 { " shared" } else { "" };
    format!("{}{shared}", count(Ordering::Greater) + 1)
}

/// A score as a chance of winning.
fn chance(score: Score, search: &Search) -> f64 {
    if search.is_decided && score == search.moves[0].1 {
        return f64::from(1 + score.value().signum()) / 2.0;
    }
    1.0 / (1.0 + (-f64::from(score.value()) / f64::from(SCORE_PER_LOGIT)).exp())
}

/// The process's CPU time, where the system shows it as Linux does: in hundredths of a second.
fn cpu_time() -> Option<Duration> {
    let status = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks = user_and_system.map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some(Duration::from_millis(10 * ticks))
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
