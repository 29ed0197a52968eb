//! Prints the `SameGame` bot as one file for `CodinGame`, from the workspace's own sources.
//!
//! ```sh
//! cargo run --example codingame > bot.rs
//! ```

use std::error::Error;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use tilewright::Roster;
use tilewright::samegame::{LearnedFeatures, Position};

const CHARACTER_LIMIT: usize = 100_000;

/// Each module of the file, and its source in `crates`.
const MODULES: [(&str, &str); 16] = [
    ("base", "core/src/lib.rs"),
    ("rules", "samegame/src/lib.rs"),
    ("team", "search/src/team.rs"),
    ("beam", "search/src/beam/mod.rs"),
    ("features", "samegame/players/src/features.rs"),
    ("puzzle", "samegame/players/src/puzzle.rs"),
    ("count_network", "samegame/players/src/count_network.rs"),
    ("reorder", "samegame/players/src/reorder.rs"),
    ("track", "samegame/players/src/track.rs"),
    ("sweep", "samegame/players/src/sweep.rs"),
    ("schedule", "samegame/players/src/schedule.rs"),
    ("standings", "samegame/players/src/standings.rs"),
    ("race", "samegame/players/src/race.rs"),
    ("planner", "samegame/players/src/planner.rs"),
    ("codingame", "samegame/players/src/codingame/server.rs"),
    ("bot", "samegame/players/examples/codingame/bot.rs"),
];

/// A source that would take too much room, and the one beside this file that stands in for it.
const STAND_IN: (&str, &str) = ("notation/boards/mod.rs", "examples/codingame/boards.rs");

/// Where the other crates' items are in the file.
const PATHS: [(&str, &str); 4] = [
    ("tilewright_core::", "crate::base::"),
    ("tilewright_samegame::", "crate::rules::"),
    ("tilewright_search::beam::", "crate::beam::"),
    ("crate::beam::team::", "crate::team::"),
];

/// These lose their spaces and line ends, to keep the file under the limit.
const SPACED: [&str; 18] = [
    " = ", " => ", " -> ", " == ", " + ", " - ", " * ", " += ", " | ", " ^ ", " { ", " }", " {\n",
    ";\n", ",\n", "]\n", ")\n", "(\n",
];

fn main() -> Result<(), Box<dyn Error>> {
    Ok(std::io::stdout().write_all(bundle()?.as_bytes())?)
}

fn bundle() -> Result<String, Box<dyn Error>> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut file = "// Tilewright's SameGame bot, generated from its sources. MIT or Apache-2.0.\n\
                    #![allow(dead_code, unused_imports, unexpected_cfgs, unfulfilled_lint_expectations)]\n"
        .to_owned();
    for (name, path) in MODULES {
        let code = flattened(&crates.join(path))?;
        let code = code.replace("pub(crate)", "pub").replace("pub(super)", "pub");
        let code = code.replace("crate::", &format!("crate::{name}::"));
        let code = PATHS.iter().fold(code, |code, (old, new)| code.replace(old, new));
        let code = SPACED.iter().fold(code, |code, old| code.replace(old, old.trim()));
        writeln!(file, "mod {name} {{\n{code}}}")?;
    }

    let weights = Position::players().weights("default")?;
    let parameters = weights.layers::<Position, LearnedFeatures>()?.network;
    file.push_str("fn main() -> std::io::Result<()> {\nbot::play(r\"\n");
    for row in parameters.chunks(24) {
        file.extend(row.iter().flat_map(|number| digits(number.to_bits())));
        file.push('\n');
    }
    file.push_str("\")\n}\n");

    match file.chars().count() {
        ..CHARACTER_LIMIT => Ok(file),
        count => {
            Err(format!("the file has {count} characters, and may have {CHARACTER_LIMIT}").into())
        }
    }
}

/// Five digits in base 85, from `#` on, so that none is a quotation mark.
fn digits(bits: u32) -> [char; 5] {
    [4, 3, 2, 1, 0].map(|place| char::from(b'#' + (bits / 85_u32.pow(place) % 85) as u8))
}

/// A source file with its modules in place, and without comments, indentation or tests.
fn flattened(path: &Path) -> Result<String, Box<dyn Error>> {
    if path.ends_with(STAND_IN.0) {
        return flattened(&Path::new(env!("CARGO_MANIFEST_DIR")).join(STAND_IN.1));
    }
    let source =
        std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let mut code = String::new();
    for line in
        source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let Some(name) = line.strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';')) else {
            // Messages keep their spaces.
            let closed_up = line.replace(", ", ",").replace(": ", ":");
            writeln!(code, "{}", if line.contains('"') { line } else { &closed_up })?;
            continue;
        };
        let (file, folder) = (path.with_file_name(format!("{name}.rs")), path.with_file_name(name));
        let inner = flattened(&if file.exists() { file } else { folder.join("mod.rs") })?;
        writeln!(code, "mod {name} {{\n{inner}}}")?;
    }
    Ok(code)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use tilewright::samegame::{self, Move};
    use tilewright::search::Limits;
    use tilewright::{Game, SplitMix};

    use super::*;

    #[test]
    fn the_file_compiles_by_itself_and_plays_as_the_library_does() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bot.rs"), bundle().unwrap()).unwrap();
        let mut rustc = Command::new("rustc");
        assert!(
            rustc
                .args(["-O", "--edition", "2021", "bot.rs"])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );

        let bot = folder.path().join("bot");
        let score = play_beside_the_library(&bot, 5000, Position::default(), usize::MAX);
        assert!(score > 600, "{score} is what random play gets");
        // These nodes afford revisions.
        play_beside_the_library(
            &bot,
            200_000,
            Position::random(10, 10, 4, &mut SplitMix::new(3)),
            3,
        );
    }

    /// Holds the bot to the library's moves for some turns, and gives their points.
    fn play_beside_the_library(
        bot: &Path,
        nodes: u64,
        mut position: Position,
        turns: usize,
    ) -> u32 {
        let mut bot = Command::new(bot);
        bot.arg(format!("nodes={nodes}")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut bot = bot.spawn().unwrap();
        let mut input = bot.stdin.take().unwrap();
        let mut answers = BufReader::new(bot.stdout.take().unwrap()).lines();
        let (mut library, mut score) = (samegame::bot(), 0);
        for turn in 0..turns {
            if turn == 5 {
                // A board that the bot does not expect.
                position = samegame::bench_positions()[0];
            }
            if position.count_moves() == 0 {
                break;
            }
            for row in (0..15).rev() {
                let cell = |column| {
                    position.colour_at(Move { column, row }).map_or(-1, i16::from).to_string()
                };
                writeln!(input, "{}", (0..15).map(cell).collect::<Vec<_>>().join(" ")).unwrap();
            }
            let answer: Move = answers.next().unwrap().unwrap().parse().unwrap();
            let report = library.choose(&position, &Limits::new().nodes(nodes)).unwrap();
            assert_eq!(answer, report.best_move, "turn {turn}");
            score += position.try_play(answer).unwrap();
        }
        drop(input);
        assert!(bot.wait().unwrap().success() && answers.next().is_none());
        score
    }
}
