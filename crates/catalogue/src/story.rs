//! A game in words: its own [`Commentary`](crate::Commentary), and defaults where that is silent.

use tilewright_engine::phrases::{capitalised, listed};

use crate::Spot;
use crate::any::{Record, State};

impl State {
    /// The rules, in a few lines.
    pub fn rules_in_words(&self) -> Vec<String> {
        let own = self.own_rules();
        match self.sides() {
            _ if !own.is_empty() => own,
            [_] => vec!["A game for one player.".to_owned()],
            sides => vec![format!("A game between {}.", listed(sides))],
        }
    }

    /// Whether a move only gives up the turn. A game of two says so by calling it `pass`.
    pub fn passes(&self, index: u16) -> bool {
        self.is_pass(index) || self.move_word(index).is_ok_and(|word| word == "pass")
    }

    /// Who is about to move for a seat.
    pub fn mover_name(&self, seat: usize) -> String {
        self.own_mover(seat).unwrap_or_else(|| self.sides()[seat].to_owned())
    }

    /// What a turn does, as in `red placed a piece`.
    pub fn turn_in_words(&self, word: &str) -> String {
        let Ok((turn, _)) = self.legal_turn(word) else {
            return "the judge refused the turn".to_owned();
        };
        let describe = |(seat, index): (usize, u16)| {
            let action = self.own_action(seat, index).unwrap_or_else(|| {
                match (self.passes(index), self.count_moves(seat)) {
                    (true, 1) => "had to pass".to_owned(),
                    (true, _) => "passed".to_owned(),
                    _ => format!("played {}", self.turn_word(&[index])),
                }
            });
            if let [_] = self.sides() {
                action
            } else {
                format!("{} {action}", self.mover_name(seat))
            }
        };
        self.movers().into_iter().zip(turn).map(describe).collect::<Vec<_>>().join("; ")
    }

    /// Why a mover may not choose these cells.
    pub fn objection(&self, seat: usize, cells: &[Spot]) -> String {
        let own = self.own_objection(seat, cells);
        own.unwrap_or_else(|| "no move goes there".to_owned())
    }

    /// The seats, best first, each with its place. Equal scores share one.
    fn ranking(&self) -> Vec<(usize, usize)> {
        let scores = self.scores();
        let place = |own: f64| 1 + scores.iter().filter(|&&other| other > own).count();
        let mut ranking: Vec<_> = scores.iter().map(|&score| place(score)).zip(0..).collect();
        ranking.sort_unstable();
        ranking
    }
}

impl Record {
    /// The result in a few words, or `None` if the game is unfinished.
    pub fn headline(&self) -> Option<String> {
        let (result, sides) = (self.result()?, self.end.sides());
        let names = |seats: &[usize]| listed(seats.iter().map(|&seat| sides[seat]));
        Some(capitalised(&match sides.len() {
            2 if !sides.contains(&result) => "draw".to_owned(),
            2.. if sides.contains(&result) => format!("{result} wins"),
            _ if !self.offenders.is_empty() => format!("forfeited by {}", names(&self.offenders)),
            1 => format!("final score: {}", self.end.scores()[0]),
            _ => {
                let first = self.end.ranking().into_iter().filter(|&(place, _)| place == 1);
                let first: Vec<_> = first.map(|(_, seat)| seat).collect();
                format!("{} share first place", names(&first))
            }
        }))
    }

    /// How the game ended or broke down, in sentences. It is empty while the game goes on.
    pub fn story(&self) -> String {
        let (end, sides) = (&self.end, self.end.sides());
        let mut sentences = Vec::new();
        if !self.offenders.is_empty() {
            let offenders = listed(self.offenders.iter().map(|&seat| sides[seat]));
            sentences.push(format!("{offenders} forfeited the game."));
        } else if let Some(ending) = end.ending() {
            sentences.push(end.own_ending().unwrap_or(format!("the game ended: {ending}.")));
            if sides.len() > 2 {
                let (ranking, scores) = (end.ranking(), end.scores());
                let entry = |(place, seat): (usize, usize)| {
                    format!("{place}. {} ({})", sides[seat], scores[seat])
                };
                let entries: Vec<_> = ranking.into_iter().map(entry).collect();
                sentences.push(format!("ranking: {}.", entries.join(", ")));
            }
        }
        let reasons = self.reason.iter().flat_map(|reason| reason.lines());
        sentences.extend(reasons.map(|line| format!("{}.", line.trim_end_matches('.'))));
        sentences.iter().map(|sentence| capitalised(sentence)).collect::<Vec<_>>().join(" ")
    }
}
