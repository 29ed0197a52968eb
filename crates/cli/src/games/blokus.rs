//! Blokus in the tool.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tilewright::Roster;
use tilewright::blokus::{self, Colour, Duo, Move, Played, Position, StartRule, Variant, sgf};
use tilewright_arena::{BlokusTable, Entrant, MatchRecord};
use tilewright_protocols::client::GtpDriver;
use tilewright_protocols::{BlokusHackerServer, GtpServer};

use super::tool_game::word_of;
use super::{Export, ToolGame};
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::records::{Record, Source};

impl<V: Played> ToolGame for BlokusTable<V>
where
    Position<V>: Roster,
{
    const PROTOCOLS: &'static [Protocol] = if V::SIZE == Duo::SIZE {
        &[Protocol::Gtp, Protocol::BlokusHacker]
    } else {
        &[Protocol::Gtp]
    };

    const EXPORT: Option<Export> = Some(Export { extension: "blksgf", write: to_sgf::<V> });

    fn serve(self, engine: Engine) -> Result<()> {
        if engine.protocol == Some(Protocol::BlokusHacker) {
            return serve_files(&engine, self.0.start_rule());
        }
        let server =
            GtpServer::new(self.0, engine.player, &mut output::warn).context("--player")?;
        Ok(server
            .move_time(engine.time.unwrap_or(Engine::MOVE_TIME))
            .serve(io::stdin().lock(), io::stdout())?)
    }

    fn entrant(spec: &str) -> Result<Entrant<Position<V>>> {
        Ok(Entrant::parse::<GtpDriver<V>>(spec, &mut output::warn)?)
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.seat_score(seat).into()
    }

    fn terms(view: &Position<V>) -> Vec<(String, f32)> {
        blokus::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("final_score", sgf::result(&self.0).into())]
    }

    fn next_seat(&self) -> usize {
        self.0.to_move().seat()
    }

    fn read_native_records(&self, text: &str, _source: &Source) -> Result<Vec<Record>> {
        if !text.trim_start().starts_with('(') && !text.contains("GM[") {
            return Ok(Vec::new());
        }
        let (start, moves) = from_sgf(text, self.0.start_rule())?;
        let mut record = Record::new(Self(start).erased());
        moves.iter().try_for_each(|word| record.play(word))?;
        Ok(vec![record])
    }

    /// An entry may be a colour and its move.
    fn listed_move(&self, entry: &Value) -> Result<String> {
        let Some([colour, mv]) = entry.as_array().map(Vec::as_slice) else {
            return Ok(word_of(entry));
        };
        let (colour, mover) = (word_of(colour).parse::<Colour<V>>()?, self.0.to_move());
        ensure!(colour == mover, "{colour} moves, but it is the turn of {mover}");
        Ok(word_of(mv))
    }
}

fn serve_files(engine: &Engine, rule: StartRule) -> Result<()> {
    ensure!(rule == StartRule::Fixed, "--rules: blokus-hacker has only the usual rules");
    let colour = if engine.seat == Some(2) { Colour::FIRST.next() } else { Colour::FIRST };
    let server =
        BlokusHackerServer::new(colour, &engine.player, &mut output::warn).context("--player")?;
    Ok(server
        .move_time(engine.time.unwrap_or(Engine::MOVE_TIME))
        .serve(engine.folder.as_deref().unwrap_or(Path::new(".")))?)
}

/// A record's start, and the moves of its main line.
fn from_sgf<V: Variant>(text: &str, rule: StartRule) -> Result<(Position<V>, Vec<String>)> {
    let game = sgf::game_name(text)?;
    ensure!(game == V::NAME, "the game is {game}, not {}", V::NAME);
    let (start, moves) = sgf::Record::read(text, rule)?.game()?;
    Ok((start, output::words(&moves)))
}

fn to_sgf<V: Variant>(game: &MatchRecord) -> Result<String> {
    let start = game.position.as_deref().map(str::parse::<Position<V>>).transpose()?;
    let moves = game.moves.iter().map(|word| word.parse::<Move<V>>());
    let mut record =
        sgf::Record::new(&start.unwrap_or_default(), moves.collect::<Result<Vec<_>, _>>()?)?;
    let properties: &[_] =
        if V::SIDES.len() == 2 { &["PB", "PW"] } else { &["P1", "P2", "P3", "P4"] };
    for (property, name) in properties.iter().zip(&game.players) {
        record.set_info(property, name)?;
    }
    if let Some(forfeit) = &game.forfeit {
        record
            .set_info("GC", &format!("{} forfeits: {}", V::SIDES[forfeit.seat], forfeit.detail))?;
    } else {
        let end = *record.main_line().last().unwrap_or(record.root()).position();
        record.set_info("RE", &sgf::result(&end))?;
    }
    Ok(record.to_string())
}
