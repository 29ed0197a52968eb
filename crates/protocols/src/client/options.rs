//! The options that a program offers in its `option` lines.

use tilewright_engine::Parameters;

use super::Fault;

/// One line `option name NAME type KIND [default VALUE] [min N] [max N] [var CHOICE]…`.
#[derive(Clone, Debug)]
struct Offer {
    name: String,
    kind: String,
    /// Each keyword after the kind, with the words that follow it.
    fields: Vec<(String, String)>,
}

impl Offer {
    fn fields(&self, keyword: &'static str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, _)| key == keyword).map(|(_, text)| text.as_str())
    }

    fn number(&self, keyword: &'static str) -> Option<f64> {
        self.fields(keyword).next()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Adds it to `parameters`, with this value.
    fn declare(&self, parameters: Parameters, value: f64) -> Parameters {
        // A default outside the range is the program's own, and so must be one that it takes.
        let default = self.number("default").unwrap_or(value);
        let min = self.number("min").unwrap_or(f64::NEG_INFINITY).min(default);
        let max = self.number("max").unwrap_or(f64::INFINITY).max(default);
        let is_whole =
            self.kind == "spin" && self.fields.iter().all(|(_, text)| !text.contains('.'));
        parameters.number(&self.name, value, (min, max), is_whole)
    }

    /// The value as the program spells it, or what is wrong with it.
    fn spelling(&self, value: &str) -> Result<String, String> {
        let choices: Vec<&str> = match self.kind.as_str() {
            "check" => vec!["true", "false"],
            "combo" => self.fields("var").collect(),
            "spin" | "float" => {
                let mut alone = self.declare(Parameters::new(), 0.0);
                alone.set_text(&self.name, value).map_err(|refusal| refusal.to_string())?;
                let parameter = &alone.as_slice()[0];
                return Ok(if parameter.is_whole { parameter.text() } else { value.to_owned() });
            }
            // A program would ignore a mistyped fraction, or read it as zero.
            "string" if self.number("default").is_some() && value.parse::<f64>().is_err() => {
                return Err(format!("{} must be a number, not {value}", self.name));
            }
            _ => Vec::new(),
        };
        match choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)) {
            Some(&choice) => Ok(choice.to_owned()),
            None if choices.is_empty() => Ok(value.to_owned()),
            None => {
                Err(format!("{} must be one of {}, not {value}", self.name, choices.join(", ")))
            }
        }
    }
}

/// All that a program has offered.
#[derive(Clone, Debug, Default)]
pub(super) struct Offers(Vec<Offer>);

impl Offers {
    /// Takes note of a line, if it offers an option.
    pub fn note(&mut self, words: &[&str]) {
        let ["option", "name", rest @ ..] = words else { return };
        let Some(end) = rest.iter().skip(1).position(|&word| word == "type") else { return };
        let (name, [_, kind, rest @ ..]) = rest.split_at(end + 1) else { return };
        let is_keyword = |word: &str| matches!(word, "default" | "min" | "max" | "var");
        let fields = rest.chunk_by(|_, next| !is_keyword(next));
        let fields = fields.map(|field| (field[0].to_owned(), field[1..].join(" "))).collect();
        self.0.push(Offer { name: name.join(" "), kind: (*kind).to_owned(), fields });
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The command that sets an option.
    pub fn command(&self, name: &str, value: &str) -> Result<String, Fault> {
        let Some(offer) = self.find(name) else {
            let names: Vec<_> = self.0.iter().map(|offer| offer.name.as_str()).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Fault::BadOption(format!("has no option `{name}`; it offers {names}")));
        };
        let refusal = |cause| Fault::BadOption(format!("cannot take that option: {cause}"));
        let value = offer.spelling(value).map_err(refusal)?;
        Ok(format!("setoption name {} value {value}", offer.name))
    }

    /// The options whose defaults are numbers. Programs give fractions as strings.
    pub fn parameters(&self) -> Parameters {
        let mut parameters = Parameters::new();
        for offer in &self.0 {
            if let ("spin" | "float" | "string", Some(value), None) =
                (offer.kind.as_str(), offer.number("default"), parameters.get(&offer.name))
            {
                parameters = offer.declare(parameters, value);
            }
        }
        parameters
    }

    fn find(&self, name: &str) -> Option<&Offer> {
        self.0.iter().find(|offer| offer.name.eq_ignore_ascii_case(name))
    }
}

#[cfg(test)]
#[test]
fn offers_are_read_and_held_to() {
    let mut offers = Offers::default();
    for line in [
        "option name Token Weight type spin default 10 min -5 max 50",
        "option name Risk type string default 0.25",
        "option name Book type string default <empty>",
        "option name Style type combo default Very Wild var Solid var Very Wild",
        "option name type",
    ] {
        offers.note(&line.split(' ').collect::<Vec<_>>());
    }
    let numbers = Parameters::new().whole("Token Weight", 10, -5..=50).real("Risk", 0.25, ..);
    assert_eq!(offers.parameters(), numbers);
    let set = |name, value| offers.command(name, value).unwrap_or_else(|fault| fault.to_string());
    assert_eq!(set("token weight", "20.0"), "setoption name Token Weight value 20");
    assert_eq!(set("style", "very wild"), "setoption name Style value Very Wild");
    assert!(set("Token Weight", "51").ends_with("a whole number from -5 to 50, not 51"));
    assert!(set("Style", "odd").ends_with("one of Solid, Very Wild, not odd"));
    assert!(set("Speed", "1").ends_with("it offers Token Weight, Risk, Book, Style"));
}
