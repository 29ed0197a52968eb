//! `tilewright match`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use tilewright::text;
use tilewright_arena::{MatchRecord, Progress, Standings};
use tilewright_catalogue::{Contender, report};

use crate::arena::{RunOptions, TestOptions, Watch};
use crate::games::{Export, GameCommand, GameName, ToolGame};
use crate::output;

/// More forfeits than this are only recorded, so that they don't bury everything else.
const FORFEITS_SHOWN: usize = 10;

/// Play a match or a round robin, and estimate Elo
#[derive(Args)]
#[command(after_help = "\
With no limit given, a move takes 100ms.

Examples:
  tilewright match tetress mobility plain --games 400 --time 20ms
  tilewright match tetress mobility:weights=my.toml mobility --games 20000 --nodes 20000 --sprt 0,10 --out my-test
  tilewright match tetress default 'cmd[time=1s]:python3 bot.py' --games 100
  tilewright match blokus-duo default 'cmd:pentobi-gtp -l 6 --nobook -q' --games 100 --time 1s
  tilewright match tetris2 default cmd:./bot --games 28 --opening-plies 0 --time 850ms")]
pub struct Match {
    /// The game
    pub game: GameName,
    /// Two or more players, like plain, mobility:nodes=20000 or 'cmd:COMMAND LINE'
    #[arg(value_name = "SPEC", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    test: TestOptions,
    /// Keep the games in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl GameCommand for Match {
    fn run<G: ToolGame>(self) -> Result<()> {
        let contenders: Vec<_> = self.players.iter().cloned().map(Contender::Spec).collect();
        let openings = self.options.openings(G::any())?;
        let mut watch = Watch::start()?;
        let run = self.options.run(self.out.as_deref())?.stop(watch.stop_handle());
        let sprt = self.test.sprt(None);

        let mut forfeits = 0;
        let mut on_game = |progress: Progress, record: &MatchRecord, standings: &Standings| {
            watch.show(progress, &report::running_score(standings));
            for warning in forfeit_warnings(record).take(FORFEITS_SHOWN - forfeits) {
                forfeits += 1;
                watch.note(warning);
            }
            if let Some((folder, export)) = self.out.as_deref().zip(G::EXPORT)
                && let Err(error) = save(record, export, folder)
            {
                watch.note(format_args!("warning: {error:#}"));
            }
        };
        let standings = G::any().play_match(
            &contenders,
            (run, openings),
            sprt,
            &mut on_game,
            &mut output::warn,
        )?;
        watch.finish(|| {
            if self.json {
                output::json(&report::json(&standings, sprt))
            } else {
                output::line(report::text(&standings, sprt))
            }
        })
    }
}

fn forfeit_warnings(record: &MatchRecord) -> impl Iterator<Item = String> {
    record.forfeits().map(|forfeit| {
        let (name, number) = (&record.players[forfeit.seat], record.number);
        let (offence, detail) = (forfeit.offence.name(), &forfeit.detail);
        format!("warning: `{name}` forfeits game {number} ({offence}): {detail}")
    })
}

/// Writes a game to a file of its own, atomically.
fn save(record: &MatchRecord, export: Export, folder: &Path) -> Result<()> {
    let name = format!("{0}/game-{1:04}.{0}", export.extension, record.number);
    let path = folder.join(name);
    text::replace(&path, (export.write)(record)?.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}
