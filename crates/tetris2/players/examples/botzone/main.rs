//! The Tetris2 bot alone, to upload to Botzone. It takes one argument, `--keep-running`, or none.

use std::process::ExitCode;
use std::{env, io};

use tilewright::tetris2::BotzoneServer;
use tilewright::{PlayerSpec, Players};

fn main() -> ExitCode {
    let server = BotzoneServer::with_players(Players::built_in(), PlayerSpec::named("default"));
    let server = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => server,
        [option] if option == "--keep-running" => server.keep_running(),
        _ => return refuse("the only argument is --keep-running"),
    };
    match server.serve(io::stdin().lock(), io::stdout(), &mut |warning| eprintln!("{warning}")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => refuse(&error.to_string()),
    }
}

fn refuse(cause: &str) -> ExitCode {
    eprintln!("error: {cause}");
    ExitCode::from(2)
}
