//! Tetris2 in words.

use tilewright_catalogue::Commentary;
use tilewright_engine::phrases::{counted, to_strings};

use super::Tetris2;
use crate::{Action, Colour, Ending, Rules, Tetris2Contest, Who};

impl Commentary<Tetris2Contest> for Tetris2 {
    fn rules(&self, Tetris2Contest(position): &Tetris2Contest) -> Vec<String> {
        let combo = match position.rules() {
            Rules::Combo => " Clearing on three or more turns running sends an extra row.",
            _ => "",
        };
        to_strings(&[
            "Both players drop a piece at once, and each chooses the other's next one. No kind may \
             get more than two ahead of the kind given least.",
            &format!(
                "Full rows are cleared and pushed under the opponent's stack, without the cells of \
                 the piece that filled them.{combo}"
            ),
            "A player loses when their stack rises above row 20, or their next piece doesn't fit.",
            "If both fall on one turn, points decide: 1, 3, 5 or 7 for one to four rows at once.",
        ])
    }

    fn action(
        &self,
        Tetris2Contest(position): &Tetris2Contest,
        seat: usize,
        action: Action,
    ) -> Option<String> {
        let board = position.board(Colour::ALL[seat]);
        let rows = board.place(action.pose, position.rules()).1.len();
        let attack =
            if rows == 0 { String::new() } else { format!(", sent {}", counted(rows, "row")) };
        Some(format!("placed {}{attack} and gave {}", board.piece().letter(), action.gift.letter()))
    }

    fn ending(&self, Tetris2Contest(position): &Tetris2Contest) -> Option<String> {
        let [red, blue] = Colour::ALL.map(|colour| position.board(colour).points());
        let tiebreak = format!("so points decide: red has {red} and blue {blue}");
        Some(match position.ending()? {
            Ending::Overflow(Who::Only(loser)) => {
                format!("The rows that {} sent pushed {loser}'s stack over the top.", !loser)
            }
            Ending::Overflow(Who::Both) => format!("Both stacks went over the top, {tiebreak}."),
            Ending::Blocked(Who::Only(loser)) => {
                let piece = position.board(loser).piece().letter();
                format!("There is no room on {loser}'s board for the next piece, {piece}.")
            }
            Ending::Blocked(Who::Both) => format!("Neither next piece fits, {tiebreak}."),
            Ending::Forfeit(Who::Only(loser)) => format!("{loser} forfeited the game."),
            Ending::Forfeit(Who::Both) => "Both players forfeited on the same turn.".to_owned(),
            Ending::TurnLimit => "The judge's supply of pieces ran out.".to_owned(),
            _ => return None,
        })
    }
}
