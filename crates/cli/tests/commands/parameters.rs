//! A player's own parameters: set in a spec, offered as options, and tuned by play.

use std::fs;
use std::path::Path;

use super::{engine, quoted, run};

#[test]
fn a_spec_sets_terms_and_a_program_takes_them_as_options() {
    let analyse = |spec: &str| {
        run(&format!(
            "analyse tetress --moves '{}' --nodes 1 --json --player {spec}",
            super::OPENING
        ))
    };
    let score = |spec: &str| analyse(spec).json()["score"].clone();
    let changed = score("mobility:Tempo=500");
    assert_ne!(changed, score("mobility"));
    assert_eq!(changed, score(&engine("tempo=500,player=mobility", "tetress")));

    analyse("mobility:tempi=1").assert_refused("name, and the parameters tempo, mobility");
    analyse("mobility:grain=0").assert_refused("grain must be a whole number from 1 to 40");
    analyse("mobility:exploration=400").assert_refused("unknown player option");
    analyse(&engine("tempi=1", "tetress")).assert_refused("has no option `tempi`; it offers hash");
    analyse(&engine("grain=0", "tetress")).assert_refused("from 1 to 40, not 0");
    analyse(&engine("lead=O.5", "tetress --player mobility")).assert_refused("a number, not O.5");
}

#[test]
fn a_programs_options_are_tuned_and_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let program = engine("lead=0,hash=1", "tetress --player mobility");
    let tune = |more: &str| {
        let out = quoted(folder.path());
        run(&format!(
            "tune tetress --player {program} --nodes 1 --spsa 8 --out {out} --json {more}"
        ))
    };
    tune("--only leed").assert_refused("the parameters are hash, threads");
    let result = tune("--only 'lead*' --freeze '*_late,lead_in*' --test-games 0").json();
    let values = &result["parameters"];
    assert!(values["lead"].as_f64().unwrap() > 0.0 && values["hash"].is_null(), "{values}");
    assert_eq!((&values["lead_late"], &values["grain"]), (&28.124_136.into(), &10.into()));
    assert!(fs::read_to_string(folder.path().join("paths.svg")).unwrap().contains("lead_final"));

    let file = folder.path().join("parameters.toml");
    let saved = engine(&format!("parameters={}", file.display()), "tetress --player mobility");
    let spec = result["player"].as_str().unwrap();
    let report = run(&format!("match tetress {saved} \"{spec}\" --games 2 --nodes 1 --json"));
    assert_eq!(report.clean_match()["score"], 0.5);
}

#[test]
fn a_stored_tuning_goes_on_and_its_parameters_play() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/tuning-by-play");
    let folder = tempfile::tempdir().unwrap();
    for file in ["spsa.json", "tuning.json"] {
        fs::copy(sample.join(file), folder.path().join(file)).unwrap();
    }
    let options = "--only lead,grain --spsa 3 --nodes 1 --start plain --test-games 0 --json";
    let result = run(&format!("tune tetress {options} --out {}", quoted(folder.path()))).json();
    let file = sample.join("parameters.toml");
    let lead = format!("lead = {}\n", result["parameters"]["lead"]);
    assert!(fs::read_to_string(&file).unwrap().starts_with(&lead), "{lead}");
    run(&format!("analyse tetress --nodes 1 --player mobility:parameters={}", quoted(&file)))
        .text();
}
