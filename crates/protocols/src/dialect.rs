//! UGI and the two older protocols that it grew from.

use tilewright_engine::Notation;

/// How the older dialects write a pass, or no move at all.
const NULL_MOVE: &str = "0000";

/// The words in which [`UgiServer`](crate::UgiServer) and [`UgiDriver`](crate::client::UgiDriver)
/// speak. Positions and moves are in the game's own notation, but for a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The Universal Game Interface, whose sides are `p1` and `p2`.
    #[default]
    Ugi,
    /// The Universal Ataxx Interface, in which black is the first side.
    Uai,
    /// The Universal Chess Interface, in which white is the first side.
    Uci,
}

impl Dialect {
    /// Its name in lower case, which is also its greeting.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Uai => "uai",
            Self::Uci => "uci",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Ugi, Self::Uai, Self::Uci].into_iter().find(|dialect| dialect.name() == name)
    }

    /// What comes before `time` and `inc`, for the first side and for the second.
    pub(crate) const fn sides(self) -> [&'static str; 2] {
        match self {
            Self::Ugi => ["p1", "p2"],
            Self::Uai => ["b", "w"],
            Self::Uci => ["w", "b"],
        }
    }

    /// What follows `bestmove` in a finished game.
    pub(crate) const fn no_move(self) -> &'static str {
        match self {
            Self::Ugi => "none",
            Self::Uai => NULL_MOVE,
            Self::Uci => "(none)",
        }
    }
}

/// Puts one game's moves into a dialect's words, and back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    pub dialect: Dialect,
    /// The game's word for a pass, if it reads `pass` as a move.
    pub pass: Option<String>,
}

impl Wording {
    pub fn of<G: Notation>() -> Self {
        let pass = "pass".parse::<G::Move>().ok().map(|mv| mv.to_string());
        Self { dialect: Dialect::Ugi, pass }
    }

    pub fn spoken<'a>(&self, word: &'a str) -> &'a str {
        if self.translated_pass() == Some(word) { NULL_MOVE } else { word }
    }

    pub fn heard<'a>(&'a self, word: &'a str) -> &'a str {
        self.translated_pass().filter(|_| word == NULL_MOVE).unwrap_or(word)
    }

    fn translated_pass(&self) -> Option<&str> {
        self.pass.as_deref().filter(|_| self.dialect != Dialect::Ugi)
    }
}
