//! What each column of a table is for.

use clap::Args;

use super::place_of;

const RESULT_NAMES: [&str; 5] = ["result", "outcome", "wdl", "game_result", "results"];
/// These are the result only where nothing is called by one of the names above.
const OTHER_RESULT_NAMES: [&str; 6] = ["label", "target", "y", "win", "won", "score"];
const GAME_NAMES: [&str; 7] =
    ["game_id", "gameid", "game_number", "game_no", "game_index", "game_idx", "game"];
const SCORE_NAMES: [&str; 5] = ["search_score", "score", "eval", "evaluation", "cp"];
const SIDE_NAMES: [&str; 7] =
    ["side", "stm", "side_to_move", "to_move", "mover", "colour", "color"];
const BOOKKEEPING: [&str; 8] = ["", "index", "id", "row", "ply", "move", "move_number", "winner"];

/// How to read a CSV of positions. What is left out goes by the columns' names.
// The fields' docs are the help of `tilewright fit`.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Columns", about = None, long_about = None)]
pub struct Columns {
    /// The terms [default: all other columns of numbers]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub terms: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// The results [default: result, outcome or wdl]
    #[arg(long, value_name = "NAME")]
    pub result_column: Option<String>,
    /// Which game each position is from [default: game or game_id]
    #[arg(long, value_name = "NAME")]
    #[expect(clippy::doc_markdown, reason = "it is help")]
    pub game_column: Option<String>,
    /// The search's scores, on any scale [default: score or eval]
    #[arg(long, value_name = "NAME")]
    pub score_column: Option<String>,
    /// The results are all for this value of the column side, while the terms are for each row's own
    #[arg(long, value_name = "SIDE")]
    pub results_for: Option<String>,
    /// From 0, to learn from search scores alone, to 1, from results alone [default: 0.7]
    #[arg(long, value_name = "X")]
    pub lambda: Option<f32>,
}

/// The columns' places.
pub(super) struct Roles {
    pub result: usize,
    pub game: Option<usize>,
    pub score: Option<usize>,
    pub side: Option<usize>,
    /// Unless they were asked for, those that hold no number are dropped later.
    pub terms: Vec<usize>,
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

impl Columns {
    /// Whether these could be the names of the columns.
    pub(super) fn is_header(&self, names: &[String]) -> bool {
        let is_result = |name: String| match &self.result_column {
            Some(given) => plain(given) == name,
            None => RESULT_NAMES.iter().chain(&OTHER_RESULT_NAMES).any(|it| *it == name),
        };
        names.len() > 1 && names.iter().map(|name| plain(name)).any(is_result)
    }

    pub(super) fn roles(&self, names: &[String]) -> Result<Roles, String> {
        let find = |name: &String| place_of(name, names, "column").map_err(|it| it.to_string());
        let find_all = |all: &[String]| all.iter().map(find).collect::<Result<Vec<_>, _>>();
        let [result, game, score] = [&self.result_column, &self.game_column, &self.score_column]
            .map(|given| given.as_ref().map(find).transpose());
        let (result, game, score, terms) = (result?, game?, score?, find_all(&self.terms)?);
        let mut taken = find_all(&self.ignore)?;
        taken.extend([result, game, score].iter().flatten().chain(&terms));

        let mut called = |usual: &[&str]| -> Vec<usize> {
            let places = usual.iter().flat_map(|usual| {
                (0..names.len()).filter(move |&place| plain(&names[place]) == *usual)
            });
            let found: Vec<_> = places.filter(|place| !taken.contains(place)).collect();
            taken.extend(&found);
            found
        };
        let mut results = called(&RESULT_NAMES);
        for name in OTHER_RESULT_NAMES {
            if results.is_empty() && result.is_none() {
                results = called(&[name]);
            }
        }
        let ((Some(result), _) | (None, &[result])) = (result, &results[..]) else {
            return Err(format!("say which column has the results: {}", names.join(", ")));
        };
        let game = game.or(called(&GAME_NAMES).first().copied());
        let score = score.or(called(&SCORE_NAMES).first().copied());
        let side = called(&SIDE_NAMES).first().copied();
        if side.is_none() && self.results_for.is_some() {
            return Err("results for one side need a column called side".to_owned());
        }
        called(&BOOKKEEPING);
        // pandas gives this name to an index that it has saved and read again.
        let is_term =
            |place: &usize| !taken.contains(place) && !names[*place].starts_with("Unnamed: ");
        let terms =
            if terms.is_empty() { (0..names.len()).filter(is_term).collect() } else { terms };
        Ok(Roles { result, game, score, side, terms })
    }
}
