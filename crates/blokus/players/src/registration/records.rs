//! Games and openings from the records that Blokus players keep.

use anyhow::{Context, Result, ensure};
use tilewright_catalogue::Transcript;
use tilewright_engine::phrases::to_strings;

use super::four_characters;
use crate::{BlokusContest, Move, Position, StartRule, Variant, sgf};

type Transcripts<V> = Vec<Transcript<BlokusContest<V>>>;

/// The main line of each game.
pub fn games<V: Variant>(text: &str, rule: StartRule) -> Result<Transcripts<V>> {
    if let Some(moves) = four_characters::read::<V>(text) {
        return Ok(vec![transcript((Position::new(rule), moves?))]);
    }
    let game = |(number, record): (usize, sgf::Record<V>)| {
        let mut game = transcript(record.game()?);
        check_result(&record).with_context(|| format!("game {number}"))?;
        let name = |property: &&str| record.root().property(property).unwrap_or_default().into();
        game.players = name_properties::<V>().iter().map(name).collect();
        Ok(game)
    };
    (1..).zip(records(text, rule)?).map(game).collect()
}

/// Every variation of every game.
pub fn variations<V: Variant>(text: &str, rule: StartRule) -> Result<Transcripts<V>> {
    let records = records::<V>(text, rule)?;
    records.iter().flat_map(sgf::Record::leaves).map(|leaf| Ok(transcript(leaf.game()?))).collect()
}

/// The properties that hold the players' names.
pub fn name_properties<V: Variant>() -> &'static [&'static str] {
    if V::SIDES.len() == 2 { &["PB", "PW"] } else { &["P1", "P2", "P3", "P4"] }
}

/// Text that is not meant as SGF holds none.
fn records<V: Variant>(text: &str, rule: StartRule) -> Result<Vec<sgf::Record<V>>> {
    if !text.trim_start().starts_with('(') && !text.contains("GM[") {
        return Ok(Vec::new());
    }
    let game = sgf::game_name(text)?;
    ensure!(game == V::NAME, "the game is {game}, not {}", V::NAME);
    Ok(sgf::Record::read_all(text, rule)?)
}

fn transcript<V: Variant>(
    (start, moves): (Position<V>, Vec<Move<V>>),
) -> Transcript<BlokusContest<V>> {
    Transcript::new(BlokusContest(start), to_strings(&moves))
}

/// Holds a finished game to its `RE`. A resignation or a loss on time states no score.
fn check_result<V: Variant>(record: &sgf::Record<V>) -> Result<()> {
    let end = record.main_line().last().unwrap_or(record.root()).position();
    let Some(stated) = record.root().property("RE").filter(|_| end.is_over()) else {
        return Ok(());
    };
    let actual = sgf::result(end);
    let agrees = match scores(stated) {
        Some(stated) => Some(stated) == scores(&actual),
        None => winner(stated).is_none_or(|stated| Some(stated) == winner(&actual)),
    };
    ensure!(agrees, "RE states {}, but the game gives {actual}", stated.trim());
    Ok(())
}

/// `B` or `W`, unless that side won by resignation, on time or by forfeit.
fn winner(result: &str) -> Option<char> {
    let result = result.trim().to_ascii_uppercase();
    let is_unplayed = ["+R", "+T", "+F", "RESIGN", "TIME"].iter().any(|how| result.contains(how));
    result.chars().next().filter(|side| matches!(side, 'B' | 'W') && !is_unplayed)
}

/// Black's lead, or each player's points.
fn scores(result: &str) -> Option<Vec<f64>> {
    let result = result.to_ascii_uppercase().replace("DRAW", "0").replace("B+", "");
    let numbers = result
        .replace("W+", "-")
        .replace(',', ".")
        .split_whitespace()
        .map(str::parse)
        .collect::<Result<Vec<_>, _>>();
    numbers.ok().filter(|numbers| !numbers.is_empty())
}
