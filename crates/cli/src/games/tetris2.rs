//! Tetris2 in the tool.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tilewright::tetris2::{
    self, Action, Colour, Field, HEIGHT, Piece, Position, Sequential, Turn, WIDTH,
};
use tilewright_arena::{Entrant, Tetris2Table};
use tilewright_protocols::BotzoneServer;
use tilewright_protocols::client::BotzoneDriver;

use super::tool_game::word_of;
use super::{ToolGame, perft};
use crate::commands::{Engine, Protocol};
use crate::output::{self, counted};
use crate::start::BareBoard;

/// What stands in a record for an action that never came.
const NO_ACTION: &str = "none";

impl ToolGame for Tetris2Table {
    const PROTOCOLS: &'static [Protocol] = &[Protocol::Botzone];

    const START_OPTION: Option<&'static str> = Some("\"first_piece\" or --first-piece");

    fn serve(self, engine: Engine) -> Result<()> {
        let server = BotzoneServer::new(engine.player)
            .turn_time(engine.time.unwrap_or(Engine::MOVE_TIME))
            .rules(self.0.rules());
        let server = if engine.keep_running { server.keep_running() } else { server };
        Ok(server.serve(io::stdin().lock(), io::stdout(), &mut output::warn)?)
    }

    fn entrant(spec: &str) -> Result<Entrant<Sequential>> {
        Ok(Entrant::parse::<BotzoneDriver>(spec, &mut output::warn)?)
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.board(Colour::ALL[seat]).points().into()
    }

    fn terms(view: &Sequential) -> Vec<(String, f32)> {
        tetris2::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        let [red, blue] = Colour::ALL.map(|colour| rows(self.0.board(colour).field()));
        let points = [self.points(0), self.points(1)];
        vec![("points", points.into()), ("final_red", red.into()), ("final_blue", blue.into())]
    }

    fn with_first_piece(self, piece: &str) -> Result<Self> {
        Ok(Self(Position::new(piece.parse()?, self.0.rules())))
    }

    /// A bare field is Red's, in place of its empty one at the start.
    fn read_position(&self, text: &str, bare: &BareBoard) -> Result<Self> {
        bare.refuse()?;
        if text.contains('|') {
            return Ok(Self(text.parse()?));
        }
        let [empty, field] = [Field::EMPTY, text.parse()?].map(|field| field.to_string());
        Ok(Self(self.0.to_string().replacen(&empty, &field, 1).parse()?))
    }

    fn listed_start(&self, game: &Value, _folder: &Path) -> Result<Option<Self>> {
        let Some(piece) = game.get("first_piece") else { return Ok(None) };
        let rules = game.get("rules").map(|rules| word_of(rules).parse()).transpose();
        let rules = rules.context("rules")?.unwrap_or(self.0.rules());
        Ok(Some(Self(Position::new(word_of(piece).parse().context("first_piece")?, rules))))
    }

    /// An entry may hold `"red"` and `"blue"`, each `[t, x, y, o]` or null.
    fn listed_move(&self, entry: &Value) -> Result<String> {
        if !entry.is_object() {
            return Ok(word_of(entry));
        }
        let action =
            |side| match entry.get(side).with_context(|| format!("there is no {side:?}"))? {
                Value::Null => anyhow::Ok(NO_ACTION.to_owned()),
                action => Ok(word_of(action).trim_matches(['[', ']']).to_owned()),
            };
        Ok(format!("{}:{}", action("red")?, action("blue")?))
    }

    fn check_word(word: &str) -> Result<()> {
        if answers(word).is_none() {
            word.parse::<Turn>()?;
        }
        Ok(())
    }

    fn play_word(&mut self, word: &str) -> Result<String> {
        let turn = word.parse()?;
        self.0.try_play(turn)?;
        Ok(turn.to_string())
    }

    fn play_foul(&mut self, word: &str) -> Option<String> {
        let answers = answers(word).filter(|_| self.0.ending().is_none())?;
        let verdicts = Colour::ALL.map(|colour| {
            let numbers = answers[colour as usize].ok_or(format!("{colour} gave no answer"))?;
            let action = Action::from_numbers(numbers);
            let action = action.map_err(|cause| format!("in {colour}'s action, {cause}"))?;
            self.0.check(colour, action).map(|()| action).map_err(|cause| cause.to_string())
        });
        let [red, blue] = verdicts.clone().map(Result::ok);
        self.0.judge(red, blue);
        Some(verdicts.into_iter().filter_map(Result::err).collect::<Vec<_>>().join("\n"))
    }

    /// Counts poses on Red's field alone.
    fn divide(&self, depth: u32, pieces: Option<&str>) -> Result<Vec<(String, u64)>> {
        let board = self.0.board(Colour::Red);
        let pieces = pieces.map_or(Ok(vec![board.piece()]), read_pieces).context("--pieces")?;
        let known = counted(pieces.len(), "piece");
        ensure!(depth as usize <= pieces.len(), "the depth is {depth}, but --pieces gives {known}");
        let [first, ref rest @ ..] = pieces[..depth as usize] else { return Ok(Vec::new()) };
        let poses: Vec<_> = board.field().placements(first).into_iter().collect();
        let count = |index: usize| board.field().place(first, poses[index]).0.perft(rest);
        Ok(output::words(&poses).into_iter().zip(perft::in_parallel(poses.len(), &count)).collect())
    }
}

/// Both sides' numbers, however wrong, if the word has the form of a turn.
fn answers(word: &str) -> Option<[Option<[i64; 4]>; 2]> {
    let answer = |text: &str| {
        if text.trim() == NO_ACTION {
            return Some(None);
        }
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok().map(Some)
    };
    let (red, blue) = word.split_once(':')?;
    Some([answer(red)?, answer(blue)?])
}

/// Each piece is a digit or a letter, with or without commas and spaces between.
fn read_pieces(text: &str) -> Result<Vec<Piece>> {
    let symbols = text.chars().filter(|&symbol| symbol != ',' && !symbol.is_whitespace());
    Ok(symbols.map(|symbol| symbol.to_string().parse()).collect::<Result<_, _>>()?)
}

/// All of a field's rows, from the top.
fn rows(field: &Field) -> Vec<String> {
    let text = field.to_string();
    let mut rows = vec![".".repeat(WIDTH.into()); usize::from(HEIGHT) - text.split('/').count()];
    rows.extend(text.split('/').map(str::to_owned));
    rows
}
