//! The `@COLORS` section, which may also colour a rule that comes from elsewhere.

use std::iter::once;
use std::sync::Arc;

use super::sections::section;
use crate::base::Result;
use crate::base::geometry::Point;
use crate::base::text::decode;
use crate::rule::{Lattice, Rule, RuleFile, State, Totals};

/// A rule file that is read for its colours alone.
pub(in crate::rule) struct ColorFile {
    pub file: RuleFile,
    text: String,
}

impl ColorFile {
    pub fn new(file: RuleFile) -> Result<Self> {
        let text = decode(file.content()).map_err(|error| file.locate_error(error))?.into_owned();
        Ok(Self { file, text })
    }

    /// The file, if it says how states look and has no transitions.
    pub fn if_only_colors(file: &RuleFile) -> Option<Self> {
        let text = decode(file.content()).ok()?;
        let has = |titles: &[&str]| section(&text, titles).is_some();
        let has_only_colors = !has(&["@TABLE", "@TREE"]) && has(&["@COLORS", "@ICONS", "@NAMES"]);
        has_only_colors.then(|| Self { file: file.clone(), text: text.into_owned() })
    }

    pub fn renamed(self, name: String) -> Self {
        Self { file: self.file.renamed(name), ..self }
    }

    /// The rule in this file's colours. States that the file leaves out keep their own.
    pub fn recolor(self, rule: Arc<dyn Rule>) -> Arc<dyn Rule> {
        Arc::new(Recolored { colors: parse(&self.text, rule.states()), rule, file: self.file })
    }
}

/// The colour of each state that has one, or nothing if the file has no such section. A line is a state and its
/// red, green and blue, or two colours for a gradient over the live states. As in Golly, other lines and
/// trailing words are passed over: colours change no cell.
pub(super) fn parse(text: &str, states: usize) -> Vec<Option<[u8; 3]>> {
    let Some((_, lines)) = section(text, &["@COLORS"]) else { return Vec::new() };
    let mut colors = vec![None; states];
    for (_, line) in lines {
        let numbers: Vec<u8> = line.split_whitespace().map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b] => {
                let steps = (states - 2).max(1);
                for (step, color) in colors[1..].iter_mut().enumerate() {
                    let blend = |(from, to)| (usize::from(from) * (steps - step) + usize::from(to) * step) / steps;
                    *color = Some([(r, last_r), (g, last_g), (b, last_b)].map(|ends: (u8, u8)| blend(ends) as u8));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => colors[usize::from(state)] = Some([r, g, b]),
            _ => {}
        }
    }
    colors
}

/// A rule with other colours for some of its states.
struct Recolored {
    rule: Arc<dyn Rule>,
    colors: Vec<Option<[u8; 3]>>,
    file: RuleFile,
}

#[deny(clippy::missing_trait_methods, reason = "a wrapper must pass on every method")]
impl Rule for Recolored {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        self.rule.next(cell, neighbors)
    }

    fn states(&self) -> usize {
        self.rule.states()
    }

    fn neighborhood(&self) -> &[Point] {
        self.rule.neighborhood()
    }

    fn decays(&self) -> bool {
        self.rule.decays()
    }

    fn keeps_history(&self) -> bool {
        self.rule.keeps_history()
    }

    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        self.rule.unmarked()
    }

    fn restricted_to(&self, highest: State) -> Option<Arc<dyn Rule>> {
        self.rule.restricted_to(highest)
    }

    fn totals(&self) -> Option<&Totals> {
        self.rule.totals()
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        self.colors.get(usize::from(state)).copied().flatten().or_else(|| self.rule.color(state))
    }

    fn lattice(&self) -> Lattice {
        self.rule.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        self.rule.fingerprint()
    }

    fn is_multistate(&self) -> bool {
        self.rule.is_multistate()
    }

    /// The colours come first, since a search stops at the first file that has transitions.
    fn files(&self) -> Vec<RuleFile> {
        once(self.file.clone()).chain(self.rule.files()).collect()
    }
}
