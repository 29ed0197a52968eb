//! Reading finished matches back: joining their shards, and pooling different pairings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ahash::HashMap;

use crate::builds::{ADVICE, Builds, are_other_builds};
use crate::folder::GAMES_FILE;
use crate::lines::{entries, files_at};
use crate::origin::Origin;
use crate::seeds::digest;
use crate::settings::Settings;
use crate::{Error, Lines, MatchRecord, Standings};

/// Rating a league takes time by the cube of its size.
const PLAYER_LIMIT: usize = 500;

/// The standings over the games in these match folders, or in the folders below them.
///
/// The folders may be shards of one match, or have different players, who are known by their names.
/// A game that is in two of them counts once. If several builds of a player played in one folder,
/// only the latest counts.
///
/// ```no_run
/// let league = tilewright_arena::merge(["first-five", "sixth"])?;
/// for (player, rating) in league.players().iter().zip(league.ratings()) {
///     println!("{}: {rating:.0}", player.name());
/// }
/// # Ok::<(), tilewright_arena::Error>(())
/// ```
///
/// # Errors
///
/// Names a folder of another game or other rules, a name that stands for two players, a bad line,
/// or a game that two folders have differently.
pub fn merge(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Standings, Error> {
    merge_folders(&match_folders(paths)?, false, &mut |_, _| {})
}

/// The same as [`merge`], on your word that all builds of a player play alike.
///
/// # Errors
///
/// As for `merge`.
pub fn merge_same_builds(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Standings, Error> {
    merge_folders(&match_folders(paths)?, true, &mut |_, _| {})
}

/// The games that [`merge`] counts in these [folders](match_folders), or with `same_builds` those
/// that [`merge_same_builds`] does: run by run, and each run's by number.
///
/// # Errors
///
/// As for `merge`.
pub fn merged_games(folders: &[PathBuf], same_builds: bool) -> Result<Vec<MatchRecord>, Error> {
    let mut games = Vec::new();
    merge_folders(folders, same_builds, &mut |run, game| games.push((run, game)))?;
    games.sort_by_key(|(run, game)| (*run, game.number));
    Ok(games.into_iter().map(|(_, game)| game).collect())
}

/// Takes each game that is counted, with the number of its run.
type OnGame<'a> = &'a mut dyn FnMut(usize, MatchRecord);

/// The folders that [`merge`] reads for these paths: a league's, its matches' or their shards'.
/// A games file stands for its folder.
///
/// # Errors
///
/// Names a path that holds no match.
pub fn match_folders(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Vec<PathBuf>, Error> {
    let mut folders = Vec::new();
    for path in paths {
        let (path, known) = (path.as_ref(), folders.len());
        if path.is_dir() {
            find_folders(path, 2, &mut folders)?;
        } else if files_at(path)?[0].ends_with(GAMES_FILE) {
            folders.extend(path.parent().map(Path::to_owned));
        }
        if folders.len() == known {
            return Err(Error::Folder { path: path.into(), cause: "is not a match folder".into() });
        }
    }
    Ok(folders)
}

fn find_folders(path: &Path, depth: u32, found: &mut Vec<PathBuf>) -> Result<(), Error> {
    if path.join(GAMES_FILE).exists() {
        found.push(path.to_owned());
    } else if depth > 0 && path.is_dir() {
        for entry in BTreeSet::from_iter(entries(path)?) {
            find_folders(&entry, depth - 1, found)?;
        }
    }
    Ok(())
}

fn merge_folders(
    paths: &[PathBuf],
    same_builds: bool,
    on_game: OnGame,
) -> Result<Standings, Error> {
    let folders = paths.iter().map(|path| MatchFolder::read(path, same_builds));
    let mut folders = folders.collect::<Result<Vec<_>, _>>()?;
    // A run that failed before its first game says nothing of who the players are.
    if folders.iter().any(|folder| folder.builds.games > 0) {
        folders.retain(|folder| folder.builds.games > 0);
    }
    let first = folders.first().ok_or(Error::Setting("no folder is given".into()))?;
    let agree = |key: &str| folders.iter().all(|folder| folder.detail(key) == first.detail(key));
    let is_one_pairing = folders.iter().all(|it| it.settings.players == first.settings.players);

    let mut league = Membership { same_builds, ..Membership::default() };
    let mut origins = Vec::new();
    for folder in &folders {
        folder.check_game(first)?;
        let origin = Origin::new(&folder.settings, league.enter(folder)?);
        origins.push(origin.map_err(|cause| folder.refusal(cause.to_string()))?);
    }
    let sprt = first.settings.sprt().map_err(|cause| first.refusal(cause.to_string()))?;
    let sprt = sprt.filter(|_| is_one_pairing && agree("sprt") && agree("model"));
    let (names, kind) = if is_one_pairing && agree("pairings") {
        (first.settings.players.clone(), first.settings.kind())
    } else {
        (league.members.iter().map(|member| member.name.clone()).collect(), "League")
    };
    let mut standings = Standings::new(&first.settings, kind, names, sprt);
    standings.is_rated = folders.iter().all(|folder| folder.builds.can_be_rated());
    league.caveats.extend(folders.iter().filter_map(|folder| folder.builds.caveat()));
    if !agree("openings") {
        league.caveats.insert("the folders have different kinds of openings".to_owned());
    }
    standings.caveats = league.caveats.into_iter().collect();
    add_games(&folders, &origins, &mut standings, on_game)?;
    Ok(standings)
}

fn add_games(
    folders: &[MatchFolder],
    origins: &[Origin],
    standings: &mut Standings,
    on_game: OnGame,
) -> Result<(), Error> {
    let mut seen = HashMap::default();
    for (folder, origin) in folders.iter().zip(origins) {
        let id = origins.iter().take_while(|&earlier| earlier != origin).count();
        for (index, line) in Lines::open([folder.path.join(GAMES_FILE)])?.enumerate() {
            let line = line?;
            if !folder.builds.counts(index) {
                continue;
            }
            let record = origin.parse(&line)?;
            let moves = digest(record.moves.join(" ").as_bytes());
            match seen.insert((id, record.number), (moves, folder.path)) {
                None => {
                    standings.add((id, origin), &record);
                    on_game(id, record);
                }
                Some((same, _)) if same == moves => {}
                Some((_, other)) => {
                    let (number, other) = (record.number, other.display());
                    return Err(line.error(format!(
                        "game {number} is also in {other}, with other moves; \
                         runs to be merged need different shards or seeds"
                    )));
                }
            }
        }
    }
    Ok(())
}

struct MatchFolder<'a> {
    path: &'a Path,
    settings: Settings,
    builds: Builds,
}

impl<'a> MatchFolder<'a> {
    fn read(path: &'a Path, same_builds: bool) -> Result<Self, Error> {
        let settings = Settings::read(path)?;
        if settings.command != "match" {
            let cause = format!("was written by `{}`, not by `match`", settings.command);
            return Err(Error::Folder { path: path.into(), cause });
        }
        let mut builds = Builds::read(path, &settings.players)?;
        if same_builds {
            builds.unite();
        }
        Ok(Self { path, settings, builds })
    }

    fn detail(&self, key: &str) -> Option<&str> {
        self.settings.details.get(key).map(String::as_str)
    }

    fn refusal(&self, cause: String) -> Error {
        Error::Folder { path: self.path.into(), cause }
    }

    /// The game's name, and its rules if they are not the usual ones.
    fn game(&self) -> String {
        let mut openings = self.detail("openings").unwrap_or_default().split(", ");
        match openings.find(|part| part.starts_with("rules ")) {
            Some(rules) => format!("{} under the {rules}", self.settings.game),
            None => self.settings.game.clone(),
        }
    }

    fn check_game(&self, first: &Self) -> Result<(), Error> {
        let (own, other, path) = (self.game(), first.game(), first.path.display());
        if own == other && self.settings.seats == first.settings.seats {
            return Ok(());
        }
        Err(self.refusal(format!("has games of {own}, but {path} has games of {other}")))
    }
}

/// The players of all the folders.
#[derive(Default)]
struct Membership<'a> {
    members: Vec<Member<'a>>,
    same_builds: bool,
    caveats: BTreeSet<String>,
}

/// What one folder, or all so far, say of a player.
struct Member<'a> {
    name: String,
    folder: &'a Path,
    limits: &'a str,
    /// Older folders have none, and nor has a player that is given as code.
    spec: Option<&'a str>,
    fingerprint: &'a str,
    builds: BTreeSet<String>,
}

impl<'a> Membership<'a> {
    /// Gives the places of a folder's players, and adds those that are new.
    fn enter(&mut self, folder: &'a MatchFolder) -> Result<Vec<usize>, Error> {
        let mut places = Vec::new();
        for (index, name) in folder.settings.players.iter().enumerate() {
            // A match may enter one name twice, as to test a player against itself.
            let mut unique = name.clone();
            for number in 2.. {
                if self.place_of(&unique).is_none_or(|place| !places.contains(&place)) {
                    break;
                }
                unique = format!("{name} #{number}");
            }
            let detail = |what| folder.detail(&format!("{what} of player {}", index + 1));
            let player = Member {
                name: unique,
                folder: folder.path,
                limits: detail("limits").unwrap_or("none"),
                spec: detail("spec"),
                fingerprint: detail("fingerprint").unwrap_or("none"),
                builds: folder.builds.latest_of(index),
            };
            places.push(self.admit(player).map_err(|cause| folder.refusal(cause))?);
        }
        Ok(places)
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| member.name == name)
    }

    /// Gives a player's place, unless its name is taken by a different one.
    fn admit(&mut self, player: Member<'a>) -> Result<usize, String> {
        let Some(place) = self.place_of(&player.name) else {
            if self.members.len() == PLAYER_LIMIT {
                return Err(format!("a league has at most {PLAYER_LIMIT} players"));
            }
            self.members.push(player);
            return Ok(self.members.len() - 1);
        };
        let known = &mut self.members[place];
        let (name, first) = (&player.name, known.folder.display());
        let difference = |what: &str, (own, other): (&str, &str)| {
            (own != other).then(|| format!("{what}: {own} there, not {other}"))
        };
        let refuse = |difference: String, advice: &str| {
            Err(format!(
                "has another `{name}` than {first} ({difference}); \
                 different players need different names{advice}"
            ))
        };
        if let Some(difference) = difference("limits", (player.limits, known.limits)) {
            return refuse(difference, "");
        }
        let spec = player.spec.zip(known.spec).and_then(|specs| difference("spec", specs));
        match spec.or(difference("fingerprint", (player.fingerprint, known.fingerprint))) {
            Some(difference) if self.same_builds => {
                self.caveats.insert(format!(
                    "{} has another `{name}` than {first} ({difference}), but they count as one",
                    player.folder.display()
                ));
            }
            Some(difference) => return refuse(difference, &format!(", or {ADVICE}")),
            None if !self.same_builds && are_other_builds(&known.builds, &player.builds) => {
                return Err(format!("has another build of `{name}` than {first}; {ADVICE}"));
            }
            None => {}
        }
        known.spec = known.spec.or(player.spec);
        known.builds.extend(player.builds);
        Ok(place)
    }
}
