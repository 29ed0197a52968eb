//! The settings of the `minimax` crate.

use minimax::IterativeOptions;

/// Every combination of the peer's options that leaves the value as it is.
pub fn settings(megabytes: usize) -> Vec<(String, IterativeOptions)> {
    type Switch = (&'static str, fn(IterativeOptions) -> IterativeOptions);
    let choices: [&[Switch]; 4] = [
        &[("aspiration", |o| o.with_aspiration_window(20)), ("mtdf", IterativeOptions::with_mtdf)],
        &[("countermoves", IterativeOptions::with_countermoves)],
        &[("history", IterativeOptions::with_countermove_history)],
        &[("double-step", IterativeOptions::with_double_step_increment)],
    ];
    let base = ("pvs".to_owned(), IterativeOptions::new().with_table_byte_size(megabytes << 20));
    choices.into_iter().fold(vec![base], |settings, switches| {
        let switched = switches.iter().flat_map(|(word, switch)| {
            settings.iter().map(move |(name, options)| (format!("{name}+{word}"), switch(*options)))
        });
        settings.iter().cloned().chain(switched).collect()
    })
}
