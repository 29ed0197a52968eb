//! The flags that games add to the verbs.

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches, Id};
use tilewright_catalogue::any::AnyGame;
use tilewright_catalogue::{Flag, FlagFor, Flags};

/// The groups of arguments that flags are put in, one for each [`FlagFor`].
pub const DEAL: &str = "deal flags";
const BARE_BOARD: &str = "bare board flags";
const PERFT: &str = "perft flags";
const PROTOCOL: &str = "protocol flags";

fn group_of(flag: &Flag) -> &'static str {
    match flag.purpose {
        FlagFor::Deal => DEAL,
        FlagFor::BareBoard => BARE_BOARD,
        FlagFor::Perft => PERFT,
        FlagFor::Protocol(_) => PROTOCOL,
    }
}

/// A verb that flattens one of these into its arguments has every game's flags of that group.
macro_rules! flags_of_group {
    ($($name:ident = $group:expr),*) => {$(
        pub struct $name(pub Flags);

        impl FromArgMatches for $name {
            fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
                Ok(Self(given(matches, $group)))
            }

            fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
                Self::from_arg_matches(matches).map(|flags| *self = flags)
            }
        }

        impl Args for $name {
            fn augment_args(verb: Command) -> Command {
                verb.group(ArgGroup::new($group).multiple(true))
            }

            fn augment_args_for_update(verb: Command) -> Command {
                Self::augment_args(verb)
            }
        }
    )*};
}

flags_of_group!(
    DealFlags = DEAL,
    BareBoardFlags = BARE_BOARD,
    PerftFlags = PERFT,
    ProtocolFlags = PROTOCOL
);

fn given(matches: &ArgMatches, group: &str) -> Flags {
    let mut flags = Flags::default();
    for name in matches.try_get_many::<Id>(group).ok().flatten().into_iter().flatten() {
        flags = flags.with(name.as_str(), matches.get_one::<String>(name.as_str()));
    }
    flags
}

/// Each flag of these games once, with the names of the games or the protocols that have it.
fn declared(games: &[&'static dyn AnyGame]) -> Vec<(Flag, Vec<&'static str>)> {
    let mut all: Vec<(Flag, Vec<_>)> = Vec::new();
    for game in games {
        for flag in &game.usage().flags {
            let owner = match flag.purpose {
                FlagFor::Protocol(protocol) => protocol,
                _ => game.info().name,
            };
            let form = |flag: &Flag| (flag.name, group_of(flag), flag.value.is_some());
            match all.iter_mut().find(|(known, _)| form(known) == form(flag)) {
                Some((_, owners)) if owners.contains(&owner) => {}
                Some((_, owners)) => owners.push(owner),
                None => all.push((*flag, vec![owner])),
            }
        }
    }
    all
}

/// Gives a verb the flags of the groups that it has.
pub fn add(mut verb: Command, games: &[&'static dyn AnyGame]) -> Result<Command> {
    for (flag, owners) in declared(games) {
        let (Flag { name, help, .. }, group, owners) = (flag, group_of(&flag), owners.join(", "));
        if !verb.get_groups().any(|own| own.get_id() == group) {
            continue;
        }
        let is_taken = name == "help"
            || verb.get_arguments().any(|own| own.get_id() == name || own.get_long() == Some(name));
        ensure!(!is_taken, "{owners} cannot add the flag --{name}: {} has one", verb.get_name());
        let argument = Arg::new(name).long(name).group(group).action(ArgAction::Set);
        let argument = match flag.value {
            Some(value) => argument.value_name(value),
            None => argument.num_args(0).default_missing_value("true"),
        };
        let help = format!("For {owners}: {help}");
        verb = verb.arg(argument.help(help).help_heading("For some games"));
    }
    Ok(verb)
}

/// Refuses the flags that only other games than this one have.
pub fn check(
    matches: &ArgMatches,
    game: &dyn AnyGame,
    games: &[&'static dyn AnyGame],
) -> Result<()> {
    for (flag, owners) in declared(games) {
        let (name, group, owners) = (flag.name, group_of(&flag), owners.join(" or "));
        let is_own =
            game.usage().flags.iter().any(|own| own.name == name && group_of(own) == group);
        if is_own || !given(matches, group).has(name) {
            continue;
        }
        match flag.purpose {
            FlagFor::Deal => {
                bail!("--{name}: {} has no {}", game.info().name, name.replace('-', " "))
            }
            FlagFor::BareBoard => bail!("--{name} is for a bare board of {owners}"),
            FlagFor::Perft => bail!("--{name} is for {owners}"),
            FlagFor::Protocol(_) => bail!("--{name} is for --protocol {owners}"),
        }
    }
    Ok(())
}

/// Refuses the flags that only other protocols of the game than this one have.
pub fn check_protocol(flags: &Flags, game: &'static dyn AnyGame, protocol: &str) -> Result<()> {
    for (Flag { name, purpose, .. }, owners) in declared(&[game]) {
        if matches!(purpose, FlagFor::Protocol(_)) && flags.has(name) {
            ensure!(
                owners.contains(&protocol),
                "--{name} is for --protocol {}",
                owners.join(" or ")
            );
        }
    }
    Ok(())
}
