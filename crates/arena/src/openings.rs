//! Where games start: seeded random moves, or the lines of a file.

use std::collections::HashSet;
use std::path::Path;

use tilewright::{SplitMix, text};

use crate::contest::{History, MoveOf, check_move, parse_move, random_move};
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
pub struct Openings(Source);

#[derive(Clone, Debug, Default)]
enum Source {
    #[default]
    Usual,
    Random(u32),
    File(String, Vec<(u64, String)>),
}

impl Openings {
    /// Seeded random openings of this many plies. None is finished, and no two are alike, even by
    /// symmetry.
    pub fn random(plies: u32) -> Self {
        Self(Source::Random(plies))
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
            let line = line.split('#').next().unwrap_or_default().replace([';', '"'], " ");
            line.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let mut lines: Vec<(u64, String)> = (1..).zip(text.lines().map(tidy)).collect();
        lines.retain(|(_, line)| !line.is_empty());
        if lines.len() > 1 && is_title(&lines[0].1) {
            lines.remove(0);
        }
        if lines.is_empty() {
            return Err(Error::Setting(format!("{} holds no openings", text::name(path))));
        }
        Ok(Self(Source::File(text::name(path), lines)))
    }

    /// How many openings there are, if they come from a file.
    pub fn listed(&self) -> Option<usize> {
        if let Source::File(_, lines) = &self.0 { Some(lines.len()) } else { None }
    }

    /// Words that differ whenever the openings do.
    pub(crate) fn describe<C: Contest>(&self) -> String {
        let Source::File(_, lines) = &self.0 else {
            return format!("{} random plies", self.plies::<C>());
        };
        let lines: Vec<&str> = lines.iter().map(|(_, line)| line.as_str()).collect();
        format!("{} from a file, digest {:016x}", lines.len(), digest(lines.join("\n").as_bytes()))
    }

    pub(crate) fn book<C: Contest>(&self, random: SplitMix) -> Result<Book<C>, Error> {
        let Source::File(file, lines) = &self.0 else {
            let (plies, last) = (self.plies::<C>(), History::new(C::default()));
            return Ok(Book::Random(Dealer { plies, random, seen: HashSet::new(), last }));
        };
        let parse = |(line, text): &(u64, String)| {
            parse_line(text).map_err(|cause| Error::Line { file: file.clone(), line: *line, cause })
        };
        lines.iter().map(parse).collect::<Result<_, _>>().map(Book::Listed)
    }

    fn plies<C: Contest>(&self) -> u32 {
        if let Source::Random(plies) = self.0 { plies } else { C::OPENING_PLIES }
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
                while dealer.seen.len() as u64 <= index {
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
    seen: HashSet<u64>,
    last: History<C>,
}

impl<C: Contest> Dealer<C> {
    fn advance(&mut self) -> Result<(), Error> {
        for _ in 0..MISS_LIMIT {
            self.last = History::new(C::deal(&mut self.random));
            while self.last.turns.len() < self.plies as usize && !self.last.is_over() {
                let now = &self.last.now;
                let choose = |seat| random_move(&now.view(seat), &mut self.random);
                let turn = now.movers().into_iter().map(choose).collect();
                self.last.play(turn);
            }
            if !self.last.is_over() && self.seen.insert(self.last.now.opening_key()) {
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
fn parse_line<C: Contest>(line: &str) -> Result<History<C>, String> {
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
        _ => (C::default(), &words[..]),
    };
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
