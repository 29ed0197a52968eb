//! Where games start: seeded random moves, or the lines of a file.

use std::collections::HashSet;
use std::path::Path;

use tilewright::{SplitMix, text};

use crate::contest::MoveOf;
use crate::history::{History, check_move, parse_move, random_move};
use crate::seeds::digest;
use crate::{Contest, Error};

const FILE_LIMIT: u64 = 64 << 20;

/// No game writes a position in more words than this.
const POSITION_WORDS: usize = 32;

/// After this many random openings in a row that are old or finished, there are taken to be no
/// more.
const MISS_LIMIT: usize = 20_000;

/// The openings of a run. The default is random ones of the game's usual length.
#[derive(Clone, Debug, Default)]
pub struct Openings {
    source: Source,
    rules: usize,
    start: Option<String>,
}

#[derive(Clone, Debug, Default)]
enum Source {
    #[default]
    Usual,
    Random(u32),
    File(String, Vec<(u64, String)>),
}

impl Openings {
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
        let text = text::read(path, FILE_LIMIT)?;
        let tidy = |line: &str| {
            let line = line.split(['#', '`']).next().unwrap_or_default().replace([';', '"'], " ");
            line.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let mut lines: Vec<(u64, String)> = (1..).zip(text.lines().map(tidy)).collect();
        // A spreadsheet writes an empty row as commas.
        lines.retain(|(_, line)| !line.trim_matches([',', ' ']).is_empty());
        if lines.len() > 1 && is_title(&lines[0].1) {
            lines.remove(0);
        }
        if lines.is_empty() {
            return Err(Error::Setting(format!("{} holds no openings", text::name(path))));
        }
        Ok(Self { source: Source::File(text::name(path), lines), ..Self::default() })
    }

    /// Plays under the rules with this index in [`Contest::RULES`].
    #[must_use]
    pub fn rules(self, index: usize) -> Self {
        Self { rules: index, ..self }
    }

    /// Begins every opening at this position, rather than at one that the game deals.
    #[must_use]
    pub fn start(self, position: impl Into<String>) -> Self {
        Self { start: Some(position.into()), ..self }
    }

    /// How many openings there are, if they repeat once they have run out.
    pub fn listed<C: Contest>(&self) -> Option<usize> {
        match &self.source {
            Source::File(_, lines) => Some(lines.len()),
            _ if self.plies::<C>() > 0 => None,
            _ if self.start.is_some() => Some(1),
            _ => C::DEALS,
        }
    }

    /// Words that differ whenever the openings do.
    pub(crate) fn describe<C: Contest>(&self) -> String {
        let mut words = vec![if let Source::File(_, lines) = &self.source {
            let lines: Vec<&str> = lines.iter().map(|(_, line)| line.as_str()).collect();
            let digest = digest(lines.join("\n").as_bytes());
            format!("{} from a file, digest {digest:016x}", lines.len())
        } else {
            format!("{} random plies", self.plies::<C>())
        }];
        let rules = C::RULES.get(self.rules).filter(|_| self.rules > 0);
        words.extend(rules.map(|name| format!("rules {name}")));
        words.extend(self.start.iter().map(|start| format!("from {start}")));
        words.join(", ")
    }

    pub(crate) fn book<C: Contest>(&self, random: SplitMix) -> Result<Book<C>, Error> {
        let start = match &self.start {
            Some(text) => C::from_text(text).map_err(Error::Setting)?,
            None => C::under_rules(self.rules),
        };
        let Source::File(file, lines) = &self.source else {
            return Ok(Book::Random(Dealer {
                plies: self.plies::<C>(),
                random,
                deals: self.start.is_none(),
                dealt: 0,
                seen: HashSet::new(),
                last: History::new(start.clone()),
                start,
            }));
        };
        let parse = |(line, text): &(u64, String)| {
            let at_line = |cause| Error::Line { file: file.clone(), line: *line, cause };
            parse_line(text, &start).map_err(at_line)
        };
        lines.iter().map(parse).collect::<Result<_, _>>().map(Book::Listed)
    }

    fn plies<C: Contest>(&self) -> u32 {
        if let Source::Random(plies) = self.source { plies } else { C::OPENING_PLIES }
    }
}

/// A run's openings, in order.
#[derive(Clone)]
pub(crate) enum Book<C: Contest> {
    Random(Dealer<C>),
    Listed(Vec<History<C>>),
}

impl<C: Contest> Book<C> {
    /// The opening with this index. Random ones are made as needed, so indices may never fall.
    pub fn opening(&mut self, index: u64) -> Result<History<C>, Error> {
        match self {
            Self::Listed(openings) => Ok(openings[index as usize % openings.len()].clone()),
            Self::Random(dealer) => {
                while dealer.dealt <= index {
                    dealer.advance()?;
                }
                Ok(dealer.last.clone())
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Dealer<C: Contest> {
    plies: u32,
    random: SplitMix,
    start: C,
    /// Whether the game deals each opening's start.
    deals: bool,
    dealt: u64,
    seen: HashSet<u64>,
    last: History<C>,
}

impl<C: Contest> Dealer<C> {
    fn advance(&mut self) -> Result<(), Error> {
        for _ in 0..MISS_LIMIT {
            let dealt = self.deals.then(|| self.start.deal(self.dealt, &mut self.random));
            self.last = History::new(dealt.unwrap_or_else(|| self.start.clone()));
            while self.last.turns.len() < self.plies as usize && !self.last.is_over() {
                let now = &self.last.now;
                let choose = |seat| random_move(&now.view(seat), &mut self.random);
                let turn = now.movers().into_iter().map(choose).collect();
                self.last.play(turn);
            }
            if !self.last.is_over()
                && (self.plies == 0 || self.seen.insert(self.last.now.opening_key()))
            {
                self.dealt += 1;
                return Ok(());
            }
        }
        Err(Error::TooFewOpenings { found: self.seen.len(), plies: self.plies })
    }
}

/// Every game's boards and moves have digits or slashes in them, or are a keyword.
fn is_title(line: &str) -> bool {
    let line = line.to_lowercase();
    !line.contains(|c: char| c.is_ascii_digit() || c == '/')
        && !line.contains("startpos")
        && line != "pass"
}

/// Reads `[POSITION] [MOVE…]`, ignoring the keywords of UGI's `position` command.
fn parse_line<C: Contest>(line: &str, usual: &C) -> Result<History<C>, String> {
    let is_keyword = |word: &str| {
        ["position", "startpos", "fen", "moves"].iter().any(|key| key.eq_ignore_ascii_case(word))
    };
    let words: Vec<&str> = text::words(line).filter(|word| !is_keyword(word)).collect();
    let is_turn = |word: &str| word.split(':').all(|mv| parse_move::<C::View>(mv).is_ok());
    let position_in = |length: usize| C::from_text(&words[..length].join(" "));
    let longest = words.len().min(POSITION_WORDS);
    let (start, turns) = match words.first() {
        Some(first) if !is_turn(first) => (1..=longest)
            .rev()
            .find_map(|length| Some((position_in(length).ok()?, &words[length..])))
            .ok_or_else(|| {
                let length = words.iter().take(longest).take_while(|word| !is_turn(word)).count();
                let as_move = parse_move::<C::View>(first).err().unwrap_or_default();
                let as_position = position_in(length).err().unwrap_or_default();
                format!("{as_move}; nor is there a position: {as_position}")
            })?,
        _ => (usual.clone(), &words[..]),
    };
    if usual.rules() > 0 && start.rules() != usual.rules() {
        return Err(format!("the position is not under the rules {}", C::RULES[usual.rules()]));
    }
    let mut history = History::new(start);
    for word in turns {
        history.play(parse_turn(&history.now, word)?);
    }
    if history.is_over() { Err("the game is already over".into()) } else { Ok(history) }
}

fn parse_turn<C: Contest>(now: &C, word: &str) -> Result<Vec<MoveOf<C>>, String> {
    let movers = now.movers();
    if movers.is_empty() {
        return Err(format!("`{word}` comes after the end of the game"));
    }
    if movers.len() != word.split(':').count() {
        return Err(format!("`{word}` is not one move for each side that is to move"));
    }
    let parse = |(seat, mv)| check_move(&now.view(seat), parse_move::<C::View>(mv)?);
    movers.into_iter().zip(word.split(':')).map(parse).collect()
}
