//! An outsider's game, with its terms, features and players.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::learning::Features;
use tilewright::search::{GameOver, Limits, Report, Score};
use tilewright::{
    Bench, Game, Notation, Outcome, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Side,
    SplitMix, Terms, TwoPlayer,
};

/// Two players take one to three matches from one of four heaps, and whoever cannot has lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nim {
    pub heaps: [u8; 4],
    pub to_move: Side,
}

/// Written as the heap and the number taken: `23` takes three from heap 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    pub heap: u8,
    pub count: u8,
}

/// The first side wins only by taking two from the last heap.
pub const ENDING: Nim = Nim { heaps: [0, 1, 1, 2], to_move: Side::First };
pub const WINNER: Take = Take { heap: 3, count: 2 };

impl Nim {
    /// Whether the mover loses against best play.
    pub fn is_lost(self) -> bool {
        self.heaps.iter().fold(0, |sum, heap| sum ^ (heap % 4)) == 0
    }
}

impl Default for Nim {
    fn default() -> Self {
        Self { heaps: [6, 7, 8, 9], to_move: Side::First }
    }
}

impl Game for Nim {
    type Move = Take;

    const MOVE_INDICES: usize = 12;

    fn move_index(mv: Take) -> u16 {
        (3 * mv.heap + mv.count - 1).into()
    }

    fn move_at(index: u16) -> Option<Take> {
        (index < 12).then(|| Take { heap: index as u8 / 3, count: index as u8 % 3 + 1 })
    }

    fn for_each_move(&self, visit: impl FnMut(Take)) {
        let fits = |mv: &Take| mv.count <= self.heaps[usize::from(mv.heap)];
        (0..12).filter_map(Self::move_at).filter(fits).for_each(visit);
    }

    fn after(&self, mv: Take) -> Self {
        let mut heaps = self.heaps;
        heaps[usize::from(mv.heap)] -= mv.count;
        Self { heaps, to_move: !self.to_move }
    }

    fn key(&self) -> u64 {
        let heaps = u64::from(u32::from_le_bytes(self.heaps));
        SplitMix::new(2 * heaps + self.to_move.index() as u64).next_u64()
    }
}

impl TwoPlayer for Nim {
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heaps == [0; 4]).then_some(Outcome::Win(!self.to_move))
    }
}

impl Notation for Nim {
    type IllegalMove = fmt::Error;

    const NAME: &'static str = "nim";
    const SIDES: &'static [&'static str] = &["first", "second"];

    fn try_after(&self, mv: Take) -> Result<Self, fmt::Error> {
        self.is_legal(mv).then(|| self.after(mv)).ok_or(fmt::Error)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "no matches")
    }

    fn diagram(&self) -> String {
        self.heaps.map(|heap| "|".repeat(heap.into())).join("\n")
    }
}

impl fmt::Display for Nim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:08x}", self.to_move.index(), u32::from_be_bytes(self.heaps))
    }
}

impl FromStr for Nim {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let number = u64::from_str_radix(text, 16)?;
        let to_move = if number >> 32 == 0 { Side::First } else { Side::Second };
        Ok(Self { heaps: (number as u32).to_be_bytes(), to_move })
    }
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.heap, self.count)
    }
}

impl FromStr for Take {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(|number: u8| Self { heap: number / 10, count: number % 10 })
    }
}

/// Wins whenever that is possible.
pub struct Perfect;

impl Player<Nim> for Perfect {
    fn think(
        &mut self,
        position: &Nim,
        _limits: &Limits,
        progress: &mut dyn FnMut(&Report<Take>),
    ) -> Result<Report<Take>, GameOver> {
        let moves = position.move_list().into_iter();
        let best = moves.max_by_key(|&mv| position.after(mv).is_lost()).ok_or(GameOver)?;
        let score = Score::from_value(if position.is_lost() { -800 } else { 800 });
        let mut report = Report::unsearched(best, score);
        (report.depth, report.nodes) = (1, 1);
        progress(&report);
        Ok(report)
    }

    fn new_game(&mut self, _seed: u64) {}
}

impl Roster for Nim {
    const PLAYERS: &'static [&'static str] = &["default", "random"];

    fn player(
        spec: &PlayerSpec,
        _warn: &mut dyn FnMut(String),
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        match spec.name.as_str() {
            "default" => Ok(Box::new(Perfect)),
            "random" => Ok(Box::new(RandomPlayer::new(spec.seed.unwrap_or_default()))),
            name => Err(PlayerError::Unknown { name: name.to_owned(), known: Self::PLAYERS }),
        }
    }

    fn bench() -> Bench {
        Bench::default().and(&mut Perfect, &[Self::default(), ENDING], 1)
    }
}

/// Sees whether a position is lost, and whether a move wins.
#[derive(Clone, Copy)]
pub struct Parity;

impl Terms<Nim> for Parity {
    fn names(&self) -> Vec<String> {
        vec!["won".to_owned(), "lost".to_owned()]
    }

    fn measure(&self, position: &Nim, mut add: impl FnMut(usize, f32)) {
        add(position.is_lost().into(), 1.0);
    }
}

impl Features<Nim> for Parity {
    const LAYOUT: &'static str = "nim-1";
    const POSITION_INPUTS: usize = 2;
    const MOVE_INPUTS: usize = 1;
    const RANKED_ONE_IN: usize = 1;

    fn of_position(&self, position: &Nim, mut add: impl FnMut(usize, usize, f32)) {
        add(0, position.is_lost().into(), 1.0);
    }

    fn of_moves(&self, position: &Nim, moves: &[Take], mut add: impl FnMut(usize, usize, f32)) {
        for (place, &mv) in moves.iter().enumerate() {
            add(place, 0, position.after(mv).is_lost().into());
        }
    }
}
