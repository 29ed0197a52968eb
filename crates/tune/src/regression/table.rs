//! A CSV of terms and results, as people save it.

use std::path::Path;

use csv::{Reader, ReaderBuilder, StringRecord};
use tilewright_engine::phrases::{counted, excerpt};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{digest, text};

use super::cells::{Spelling, is_missing};
use super::columns::{Columns, Roles};
use super::matrix::dot;
use super::samples::{Samples, blend};
use crate::error::Error;
use crate::fit::{Fit, check_lambda};

const FILE_BYTES: u64 = 2 << 30;

/// A title or remarks may stand above the columns' names, on up to so many lines.
const HEADING_LINES: usize = 50;

/// Without a column of games, the rows are cut into this many runs, or into runs of the longest.
const RUNS: usize = 128;
const LONGEST_RUN: usize = 2_000;

impl Samples {
    /// Reads CSV files that have a row for each position, and the same terms. `note` hears how the
    /// columns were taken.
    ///
    /// # Errors
    ///
    /// Names the file, the line and the cause.
    pub fn read_csv(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        columns: &Columns,
        note: &mut dyn FnMut(String),
    ) -> Result<Self, Error> {
        let paths: Vec<_> = paths.into_iter().collect();
        read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), columns, note)
    }
}

fn read(
    paths: &[&Path],
    columns: &Columns,
    note: &mut dyn FnMut(String),
) -> Result<Samples, Error> {
    let lambda = columns.lambda.unwrap_or(Fit::new().lambda);
    check_lambda(lambda)?;
    let mut tables = Vec::new();
    for path in paths {
        let text = text::read(path, FILE_BYTES).map_err(tilewright_arena::Error::from)?;
        let table = Table::parse(&text, columns).map_err(|it| Error::file(text::name(path), it))?;
        note(format!("{}: {}", text::name(path), table.describe()));
        tables.push((text::name(path), table));
    }
    let (first_file, first) = tables.first().ok_or(Error::Data("there is no file to fit"))?;
    let names: Vec<_> = first.terms.iter().map(|term| term.name.clone()).collect();
    let mut samples = Samples::new(&names).map_err(|cause| Error::file(first_file, cause))?;
    for (number, (file, table)) in (0..).zip(&tables) {
        let find = |name: &String| table.terms.iter().find(|term| term.name == *name);
        let terms: Vec<_> = names.iter().filter_map(find).collect();
        if [terms.len(), table.terms.len()] != [names.len(); 2] {
            return Err(Error::file(file, format!("its terms are not {}", names.join(", "))));
        }
        let mut values = Vec::new();
        for (row, target) in table.targets(lambda)?.into_iter().enumerate() {
            values.clear();
            values.extend(terms.iter().map(|term| term.values[row]));
            // Each file numbers its own games.
            samples.push(table.games[row] ^ (number << 48), &values, target);
        }
    }
    let repeats = samples.drop_repeats();
    if repeats > 0 {
        note(format!("left out {} that only repeated another", counted(repeats, "game")));
    }
    Ok(samples)
}

/// A column that may be a term.
struct Term {
    name: String,
    place: usize,
    values: Vec<f32>,
    /// Its first cell that is no number, which is a fault as soon as any cell is one.
    fault: Option<String>,
}

/// One file's cells, by column.
struct Table {
    names: Vec<String>,
    roles: Roles,
    terms: Vec<Term>,
    results: Vec<f32>,
    games: Vec<u64>,
    /// NaN where there is none.
    scores: Vec<f32>,
    /// Whether each row's side differs from `side`.
    is_other_side: Vec<bool>,
    side: Option<String>,
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A cell without the space around it. After a space, the reader leaves quotes in place.
fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// The columns' names. `numpy.savetxt` puts a `#` before them.
fn names_in(record: &StringRecord) -> Vec<String> {
    record.iter().map(|name| bare(name.trim_start_matches('#')).to_owned()).collect()
}

/// Finds the line of the columns' names, and gives the delimiter and the text from there on.
fn find_header<'a>(text: &'a str, columns: &Columns) -> Result<(u8, &'a str), String> {
    let mut rest = text;
    for line in text.split_inclusive('\n').take(HEADING_LINES) {
        for delimiter in *b",;\t|" {
            let record = reader(line, delimiter).records().next().and_then(Result::ok);
            if columns.is_header(&names_in(&record.unwrap_or_default())) {
                return Ok((delimiter, rest));
            }
        }
        rest = &rest[line.len()..];
    }
    let first = text.lines().find(|line| !line.trim().is_empty()).ok_or("it is empty")?;
    Err(format!(
        "found no column called {}; a line of names must come first, parted by commas, semicolons \
         or tabs, and the file begins {:?}",
        columns.result_column.as_deref().unwrap_or("result"),
        excerpt(first),
    ))
}

impl Table {
    fn new(names: Vec<String>, columns: &Columns) -> Result<Self, String> {
        let roles = columns.roles(&names)?;
        let term = |&place: &usize| Term {
            name: names[place].clone(),
            place,
            values: Vec::new(),
            fault: None,
        };
        let (terms, side) = (roles.terms.iter().map(term).collect(), columns.results_for.clone());
        let (results, games, scores, is_other_side) = Default::default();
        Ok(Self { names, roles, terms, results, games, scores, is_other_side, side })
    }

    fn parse(text: &str, columns: &Columns) -> Result<Self, String> {
        let (delimiter, body) = find_header(text, columns)?;
        let (mut reader, mut header) = (reader(body, delimiter), StringRecord::new());
        reader.read_record(&mut header).map_err(|cause| cause.to_string())?;
        let mut table = Self::new(names_in(&header), columns)?;
        let above = text[..text.len() - body.len()].lines().count() as u64;
        let (mut spelling, mut record) = (Spelling::default(), StringRecord::new());
        while reader.read_record(&mut record).map_err(|cause| cause.to_string())? {
            // Joining files leaves their headers in the middle.
            let is_remark = record[0].starts_with('#') && record.len() != header.len();
            if is_remark || record == header || record.iter().all(|cell| bare(cell).is_empty()) {
                continue;
            }
            // A record's position is that of any blank lines before it.
            let (line, byte) = record.position().map_or((0, 0), |it| (it.line(), it.byte()));
            let blank = body.bytes().skip(byte as usize).take_while(|&it| it == b'\n').count();
            spelling.line = above + line + blank as u64;
            table.add(&record, &mut spelling)?;
        }
        spelling.check(delimiter)?;
        table.finish(columns, spelling.is_signed())?;
        Ok(table)
    }

    fn add(&mut self, record: &StringRecord, spelling: &mut Spelling) -> Result<(), String> {
        let (line, names, roles) = (spelling.line, &self.names, &self.roles);
        // A delimiter may end the rows and not the header, or the other way round.
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        if record.len() < width || record.iter().skip(names.len()).any(|it| !bare(it).is_empty()) {
            let cells = counted(record.len(), "cell");
            return Err(format!("line {line} has {cells}, but there are {width} columns"));
        }
        let cell = |place: usize| bare(record.get(place).unwrap_or_default());
        let fault = |place: usize, wanted: &str| {
            let (name, found) = (excerpt(&names[place]), excerpt(cell(place)));
            format!("line {line}: {name} is {found:?}, which is not {wanted}")
        };
        let wanted = "a result: 1, 0.5 or 0; 1, 0 or -1; or 1-0, 1/2-1/2 or 0-1";
        let result = spelling.result(cell(roles.result));
        self.results.push(result.ok_or_else(|| fault(roles.result, wanted))?);
        for term in &mut self.terms {
            match spelling.number(cell(term.place)) {
                Some(value) => term.values.push(value),
                None => _ = term.fault.get_or_insert_with(|| fault(term.place, "a finite number")),
            }
            if let Some(fault) = term.fault.as_ref().filter(|_| !term.values.is_empty()) {
                return Err(fault.clone());
            }
        }
        if let Some(place) = roles.game {
            if is_missing(cell(place)) {
                return Err(fault(place, "a game's name or number"));
            }
            self.games.push(digest(cell(place).as_bytes()));
        }
        if let Some(place) = roles.score {
            let score =
                spelling.number(cell(place)).or(is_missing(cell(place)).then_some(f32::NAN));
            self.scores.push(score.ok_or_else(|| fault(place, "a finite number or empty"))?);
        }
        if let Some(place) = roles.side {
            let side = self.side.get_or_insert_with(|| cell(place).to_owned());
            self.is_other_side.push(!cell(place).eq_ignore_ascii_case(side));
        }
        Ok(())
    }

    /// Drops the columns of text, and makes the results those of each row's side, from 0 to 1.
    fn finish(&mut self, columns: &Columns, is_signed: bool) -> Result<(), String> {
        let rows = self.results.len();
        if let Some(fault) = self.terms.iter().find_map(|term| term.fault.clone())
            && (!columns.terms.is_empty() || self.terms.iter().all(|term| term.fault.is_some()))
        {
            return Err(fault);
        }
        self.terms.retain(|term| term.fault.is_none());
        if self.roles.game.is_none() {
            let run = (rows / RUNS).clamp(1, LONGEST_RUN);
            self.games = (0..rows).map(|row| (row / run) as u64).collect();
        }
        for result in self.results.iter_mut().filter(|_| is_signed) {
            *result = result.midpoint(1.0);
        }
        if rows == 0 {
            return Err("it has no rows".to_owned());
        }
        if self.results.iter().all(|result| result.total_cmp(&self.results[0]).is_eq()) {
            return Err("all the results are the same, so they teach nothing".to_owned());
        }
        let Some(side) = &self.side else { return Ok(()) };
        let sides = self.results.iter().zip(&self.is_other_side);
        let turned: Vec<_> = sides.map(|(&it, &other)| if other { 1.0 - it } else { it }).collect();
        if columns.results_for.is_some() {
            if !self.is_other_side.contains(&false) {
                return Err(format!("no row has the side {side:?}"));
            }
            self.results = turned;
        } else if self.evidence(&turned) > 4.0 * self.evidence(&self.results) + 25.0 {
            return Err(format!(
                "the terms seem to be for each row's side, but the results for one side throughout; \
                 say which, as in --results-for {side}"
            ));
        }
        Ok(())
    }

    /// The largest squared z-score of a term's correlation with these results. Each side is centred
    /// by itself, so that an advantage of one side is no evidence.
    fn evidence(&self, results: &[f32]) -> f64 {
        let centred = |values: &[f32]| {
            let sides = || values.iter().zip(&self.is_other_side);
            let means = [false, true].map(|side| {
                let own = sides().filter(|it| *it.1 == side).map(|it| f64::from(*it.0));
                own.clone().sum::<f64>() / own.count() as f64
            });
            sides().map(|(&it, &side)| f64::from(it) - means[usize::from(side)]).collect::<Vec<_>>()
        };
        let results = centred(results);
        let evidence = |term: &Term| {
            let values = centred(&term.values);
            let squares = dot(&values, &values) * dot(&results, &results);
            values.len() as f64 * dot(&values, &results).powi(2) / squares
        };
        self.terms.iter().map(evidence).fold(0.0, f64::max)
    }

    /// The results, blended with any search scores.
    fn targets(&self, lambda: f32) -> Result<Vec<f32>, Error> {
        let mut scores = Samples::new(["score"])?;
        for (row, &score) in self.scores.iter().enumerate().filter(|(_, it)| !it.is_nan()) {
            scores.push(self.games[row], &[score], self.results[row]);
        }
        let worth = scores.worth(&StopHandle::new())?;
        if worth == 0.0 {
            return Ok(self.results.clone());
        }
        let both = self.results.iter().zip(&self.scores);
        Ok(both.map(|(&result, score)| blend(result, worth * score, lambda)).collect())
    }

    /// How the columns were taken.
    fn describe(&self) -> String {
        let Roles { result, game, score, .. } = self.roles;
        let mut parts = vec![format!("results from {:?}", self.names[result])];
        parts.push(match game {
            Some(game) => format!("games from {:?}", self.names[game]),
            None => "no column of games, so runs of rows stand for them".to_owned(),
        });
        parts.extend(score.map(|score| format!("search scores from {:?}", self.names[score])));
        let is_used = |place| {
            [Some(result), game, score].contains(&Some(place))
                || self.terms.iter().any(|it| it.place == place)
        };
        let unused = self.names.iter().enumerate().filter(|it| !is_used(it.0) && !it.1.is_empty());
        let unused: Vec<_> = unused.map(|(_, name)| format!("{:?}", excerpt(name))).collect();
        if !unused.is_empty() {
            parts.push(format!("not terms: {}", unused.join(", ")));
        }
        parts.join("; ")
    }
}
