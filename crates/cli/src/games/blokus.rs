//! Blokus in the tool.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tilewright::blokus::{Colour, Duo, Move, Played, Position, StartRule, Variant, sgf};
use tilewright_arena::{BlokusTable, MatchRecord};
use tilewright_catalogue::{Record, erase};
use tilewright_protocols::{BlokusHackerServer, GtpServer};

use super::{Export, ToolGame};
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::records::Source;

impl<V: Played> ToolGame for BlokusTable<V> {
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

    fn read_native_records(&self, text: &str, _source: &Source) -> Result<Vec<Record>> {
        if !text.trim_start().starts_with('(') && !text.contains("GM[") {
            return Ok(Vec::new());
        }
        let game = sgf::game_name(text)?;
        ensure!(game == V::NAME, "the game is {game}, not {}", V::NAME);
        let sgf = sgf::Record::<V>::read(text, self.0.start_rule())?;
        let (start, moves) = sgf.game()?;
        let mut record = Record::new(erase(Self(start)));
        let name = |property: &&str| sgf.root().property(property).unwrap_or_default().to_owned();
        record.players = name_properties::<V>().iter().map(name).collect();
        moves.iter().try_for_each(|mv| record.play(&mv.to_string()))?;
        Ok(vec![record])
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

/// The properties that hold the players' names.
fn name_properties<V: Variant>() -> &'static [&'static str] {
    if V::SIDES.len() == 2 { &["PB", "PW"] } else { &["P1", "P2", "P3", "P4"] }
}

fn to_sgf<V: Variant>(game: &MatchRecord) -> Result<String> {
    let start = game.position.as_deref().map(str::parse::<Position<V>>).transpose()?;
    let moves = game.moves.iter().map(|word| word.parse::<Move<V>>());
    let mut record =
        sgf::Record::new(&start.unwrap_or_default(), moves.collect::<Result<Vec<_>, _>>()?)?;
    for (property, name) in name_properties::<V>().iter().zip(&game.players) {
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
