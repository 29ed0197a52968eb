//! Where games start: seeded random moves, or the lines of a file.

mod dealer;
mod line;

use std::path::Path;
use std::sync::Arc;

use tilewright_engine::search::StopHandle;
use tilewright_engine::{Game, SplitMix, text};

use self::dealer::{Dealer, Dealing};
use self::line::{is_title, parse_line};
use crate::any_contest::{AnyContest, GameInfo};
use crate::balance::Balance;
use crate::entrant::AnyEntrant;
use crate::history::History;
use crate::lines::LINE_LIMIT;
use crate::seeds::digest;
use crate::{Entrant, Error};

/// The openings of a run. The default is random ones of the game's usual length, and a ply
/// longer each time that those run out.
#[derive(Clone, Debug, Default)]
pub struct Openings {
    source: Source,
    /// A file's first line, if it looks like no opening.
    title: Option<(u64, String)>,
    rules: usize,
    start: Option<String>,
    is_endless: bool,
    balance: Option<Arc<Balance>>,
}

/// The most openings in a file.
const COUNT_LIMIT: usize = 4_000_000;

type NumberedLines = Arc<Vec<(u64, String)>>;

#[derive(Clone, Debug, Default)]
enum Source {
    #[default]
    Default,
    Random(u32),
    File(String, NumberedLines),
}

impl Openings {
    /// The most bytes in a file of openings.
    pub const FILE_LIMIT: u64 = 64 << 20;

    /// Seeded random openings of this many plies. None is finished, and no two are alike, even by
    /// symmetry. With no plies at all, the game's starts repeat when they run out.
    pub fn random(plies: u32) -> Self {
        Self { source: Source::Random(plies), ..Self::default() }
    }

    /// Reads a file with a position, moves, or both on each line. They are played in order, and
    /// from the top again if they run out. The lines are checked when play starts.
    ///
    /// # Errors
    ///
    /// Names a file that can't be read, is larger than 64 MiB or is empty.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::of_text(text::name(path), &text::read(path, Self::FILE_LIMIT)?)
    }

    /// The same for the text of a file with this name.
    ///
    /// # Errors
    ///
    /// The text holds no openings, too many, or a line that is too long.
    pub fn of_text(name: String, text: &str) -> Result<Self, Error> {
        let tidy = |line: &str| {
            let line = text::without_comment(line).replace([';', '"', '`'], " ");
            line.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        // A spreadsheet writes an empty row as commas.
        let is_filled = |(_, line): &(u64, String)| !line.trim_matches([',', ' ']).is_empty();
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            if line.len() as u64 > LINE_LIMIT {
                return Err(Error::Line {
                    file: name,
                    line: number,
                    cause: "it is longer than 1 MiB".to_owned(),
                });
            }
            lines.extend(Some((number, tidy(line))).filter(is_filled));
            if lines.len() > COUNT_LIMIT {
                return Err(Error::Setting(format!(
                    "{name} holds more than four million openings"
                )));
            }
        }
        let title = (lines.len() > 1 && is_title(&lines[0].1)).then(|| lines.remove(0));
        if lines.is_empty() {
            return Err(Error::Setting(format!("{name} holds no openings")));
        }
        Ok(Self { source: Source::File(name, Arc::new(lines)), title, ..Self::default() })
    }

    /// Plays under the rules with this index in [`Contest::RULES`](crate::Contest::RULES).
    #[must_use]
    pub fn rules(self, index: usize) -> Self {
        Self { rules: index, ..self }
    }

    /// Begins every opening at this position, rather than at one that the game deals.
    #[must_use]
    pub fn start(self, position: impl Into<String>) -> Self {
        Self { start: Some(position.into()), ..self }
    }

    /// Keeps only the random openings that `judge` scores within `tolerance` of level. Fewer games
    /// are then decided by their opening, so a match tells more.
    ///
    /// The judge searches with its own nodes or depth, or else 2,000 nodes. Give it one thread, so
    /// that a run always gets the same openings. 400 stands for odds of e to 1.
    #[must_use]
    pub fn balanced<G: Game>(self, judge: Entrant<G>, tolerance: u32) -> Self {
        self.balanced_by(judge.into(), tolerance)
    }

    /// The same for a game whose type is hidden.
    #[must_use]
    pub fn balanced_by(self, judge: AnyEntrant, tolerance: u32) -> Self {
        Self { balance: Some(Arc::new(Balance::new(judge, tolerance))), ..self }
    }

    /// Whether each opening costs a search or several.
    pub(crate) fn are_judged(&self) -> bool {
        self.balance.is_some()
    }

    /// Lengthens random openings when they run out, whatever length was asked for. In a game that
    /// is too small even for that, they repeat.
    #[must_use]
    pub fn endless(self) -> Self {
        Self { is_endless: true, ..self }
    }

    /// As many as `count` of a file's openings, from the one with the index `first` on and round
    /// again. Random openings stay as they are.
    #[must_use]
    pub fn excerpt(self, first: u64, count: usize) -> Self {
        let Source::File(name, lines) = &self.source else { return self };
        let from_first = lines.iter().cycle().skip((first % lines.len() as u64) as usize);
        let lines = Arc::new(from_first.take(count.max(1)).cloned().collect());
        Self { source: Source::File(name.clone(), lines), title: None, ..self }
    }

    /// How many openings there are, if they repeat once they have run out.
    pub fn listed_in(&self, game: GameInfo) -> Option<usize> {
        match &self.source {
            Source::File(_, lines) => Some(lines.len()),
            _ if self.plies(game) > 0 => None,
            _ if self.start.is_some() => Some(1),
            _ => game.deals,
        }
    }

    /// Words that differ whenever the openings do.
    pub fn describe(&self, game: GameInfo) -> String {
        let mut words = vec![if let Source::File(_, lines) = &self.source {
            let lines: Vec<&str> = lines.iter().map(|(_, line)| line.as_str()).collect();
            let digest = digest(lines.join("\n").as_bytes());
            format!("{} from a file, digest {digest:016x}", lines.len())
        } else {
            format!("{} random plies", self.plies(game))
        }];
        let rules = game.rules.get(self.rules).filter(|_| self.rules > 0);
        words.extend(rules.map(|name| format!("rules {name}")));
        words.extend(self.start.iter().map(|start| format!("from {start}")));
        words.extend(self.balance.iter().map(ToString::to_string));
        words.join(", ")
    }

    pub(crate) fn book(
        &self,
        contest: &dyn AnyContest,
        random: SplitMix,
        stop: &StopHandle,
    ) -> Result<Book, Error> {
        let game = contest.info();
        let start = match &self.start {
            Some(text) => contest.read(text).map_err(Error::Setting)?,
            None => contest.under_rules(self.rules),
        };
        if self.are_judged() && self.listed_in(game).is_some() {
            return Err(Error::Setting("only openings of random moves can be balanced".into()));
        }
        let Source::File(file, lines) = &self.source else {
            let dealing = Dealing {
                plies: self.plies(game),
                lengthens: self.is_endless || matches!(self.source, Source::Default),
                repeats: self.is_endless,
                deals_starts: self.start.is_none(),
                judge: self.balance.as_ref().map(|balance| balance.judge(stop)).transpose()?,
            };
            return Ok(Book::Random(Dealer::new(dealing, start, random)));
        };
        let mut lines = Arc::clone(lines);
        if let Some(first) = self.title.as_ref().filter(|(_, it)| parse_line(it, &*start).is_ok()) {
            Arc::make_mut(&mut lines).insert(0, first.clone());
        }
        let count = lines.len();
        // Played out, an opening takes many times the room of its line, so none is kept.
        let mut book = Book::Listed { file: file.clone(), lines, start };
        (0..count as u64).try_for_each(|index| book.opening(index).map(drop))?;
        Ok(book)
    }

    fn plies(&self, game: GameInfo) -> u32 {
        if let Source::Random(plies) = self.source { plies } else { game.opening_plies }
    }
}

/// A run's openings, in order.
#[derive(Clone)]
pub(crate) enum Book {
    Random(Dealer),
    Listed { file: String, lines: NumberedLines, start: Box<dyn AnyContest> },
}

impl Book {
    /// The opening with this index. Random ones are made as needed, so indices may never fall.
    pub fn opening(&mut self, index: u64) -> Result<History, Error> {
        match self {
            Self::Listed { file, lines, start } => {
                let (line, text) = &lines[index as usize % lines.len()];
                parse_line(text, &**start).map_err(|cause| Error::Line {
                    file: file.clone(),
                    line: *line,
                    cause,
                })
            }
            Self::Random(dealer) => dealer.opening(index),
        }
    }
}
