//! The `@TABLE` section: settings, variables, and transitions of which the first that fits applies.

use std::collections::HashMap;

use super::matcher::{Matcher, SetId, StateSet};
use super::sections::{Line, setting};
use super::symmetry::{Ring, TableSymmetry};
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::rule::parts::parse_states;

/// The most transitions, counting each image and each value of a repeated variable.
const MAX_TRANSITIONS: usize = 1 << 22;
/// The limit on the number of transitions times the number of states. The matcher's memory grows with that product.
const MAX_TRANSITIONS_BY_STATES: usize = 1 << 27;
const MAX_VARIABLES: usize = 65_000;

/// The cell, up to eight neighbours and the next state.
const MAX_TERMS: usize = 10;

pub(super) fn parse<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Matcher> {
    let mut table = read_header(&mut lines)?;
    for (number, line) in lines {
        let read = match (line.split_once(char::is_whitespace), setting(line, "symmetries")) {
            (Some((word, definition)), _) if word.eq_ignore_ascii_case("var") => table.define(definition),
            (_, Some(name)) => table.replace_symmetry(name),
            _ => table.add_transition(line),
        };
        read.map_err(|error| error.at_line(number))?;
    }
    Ok(table.expand())
}

fn read_header<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<RuleTable<'a>> {
    let mut states = None;
    let mut ring = None;
    let mut symmetries = None;
    for (number, line) in lines {
        let here = |error: Error| error.at_line(number);
        if let Some(value) = setting(line, "n_states") {
            states = Some(parse_states(value).map_err(here)?);
        } else if let Some(value) = setting(line, "neighborhood") {
            ring = Some(Ring::named(value).map_err(here)?);
        } else if let Some(value) = setting(line, "symmetries") {
            symmetries = Some((number, value));
        } else {
            let found = excerpt(line);
            return Err(here(Error::input(format!("found {found} before all of n_states, neighborhood, symmetries"))));
        }
        if let (Some(states), Some(ring), Some((number, name))) = (states, ring, symmetries) {
            return Ok(RuleTable::new(states, ring, ring.symmetry(name).map_err(|error| error.at_line(number))?));
        }
    }
    Err(Error::input("the table needs n_states, neighborhood and symmetries"))
}

/// A table as it is written. Nothing is expanded until all of it is known to be within the limits.
struct RuleTable<'a> {
    states: usize,
    ring: Ring,
    symmetry: TableSymmetry,
    /// A set for each single state comes first, so that a state's number is also its set's id. The variables follow.
    sets: Vec<StateSet>,
    variables: HashMap<&'a str, SetId>,
    transitions: Vec<Transition>,
    /// How many transitions there are once the bound variables have their states.
    bound_length: usize,
}

struct Transition {
    terms: [SetId; MAX_TERMS],
    /// The variables that appear more than once, and so stand for the same state each time. They
    /// are in the order of their names, which in Golly decides between overlapping images.
    bound: Box<[SetId]>,
}

impl<'a> RuleTable<'a> {
    fn new(states: usize, ring: Ring, symmetry: TableSymmetry) -> Self {
        let sets = (0..=u8::MAX).take(states).map(|state| StateSet::from_iter([state])).collect();
        Self { states, ring, symmetry, sets, variables: HashMap::new(), transitions: Vec::new(), bound_length: 0 }
    }

    fn term_count(&self) -> usize {
        self.ring.neighborhood.offsets().len() + 2
    }

    fn set(&self, id: SetId) -> &StateSet {
        &self.sets[usize::from(id)]
    }

    /// The set that a variable or a state stands for.
    fn term(&self, word: &str) -> Result<SetId> {
        match (self.variables.get(word), word.parse::<u64>()) {
            (Some(&variable), _) => Ok(variable),
            (None, Ok(state)) if state < self.states as u64 => Ok(state as SetId),
            (None, Ok(state)) => Err(Error::input(format!("found state {state}, but the last is {}", self.states - 1))),
            (None, Err(_)) => {
                Err(Error::input(format!("{} is neither a state nor an earlier variable", excerpt(word))))
            }
        }
    }

    fn define(&mut self, definition: &'a str) -> Result<()> {
        if self.sets.len() - self.states == MAX_VARIABLES {
            return Err(Error::limit(format!("a table can have at most {MAX_VARIABLES} variables")));
        }
        let mut words = words(definition, &['=', '{', ',', '}']);
        let name = words.next();
        let members = words.map(|word| self.term(word)).collect::<Result<Vec<_>>>()?;
        let Some(name) = name.filter(|_| !members.is_empty()) else {
            return Err(Error::input("a variable needs a name and states, as in var a={0,1}"));
        };
        self.variables.insert(name, self.sets.len() as SetId);
        self.sets.push(members.iter().flat_map(|&member| self.set(member).states()).copied().collect());
        Ok(())
    }

    /// As in Golly, the last symmetry holds for every transition, even those above it.
    fn replace_symmetry(&mut self, name: &str) -> Result<()> {
        self.symmetry = self.ring.symmetry(name)?;
        self.check_length()
    }

    fn add_transition(&mut self, line: &str) -> Result<()> {
        let words = self.split_transition(line)?;
        let mut terms = [0; MAX_TERMS];
        let mut bound = Vec::new();
        for (place, &word) in words.iter().enumerate() {
            terms[place] = self.term(word)?;
            if self.variables.contains_key(word) && words[..place].contains(&word) {
                bound.push((word, terms[place]));
            }
        }
        bound.sort_unstable();
        bound.dedup();
        let transition = Transition { terms, bound: bound.into_iter().map(|(_, variable)| variable).collect() };
        let output = terms[words.len() - 1];
        if self.set(output).states().len() > 1 && !transition.bound.contains(&output) {
            let name = excerpt(words[words.len() - 1]);
            return Err(Error::input(format!("the next state is the variable {name}, which no input gives a value")));
        }
        self.bound_length = self.bound_length.saturating_add(self.bindings(&transition));
        self.check_length()?;
        self.transitions.push(transition);
        Ok(())
    }

    fn split_transition<'l>(&self, line: &'l str) -> Result<Vec<&'l str>> {
        let wanted = self.term_count();
        let mut found: Vec<&str> = words(line, &[',']).take(wanted + 1).collect();
        // Single digits may go without commas.
        if let Some(&digits) = found.first()
            && digits.len() == wanted
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && !line.contains(',')
        {
            return Ok((0..wanted).map(|place| &digits[place..=place]).collect());
        }
        // Golly passes over whatever follows. A remark does no harm, but a further term is a mistake.
        if found.len() < wanted || found.get(wanted).is_some_and(|extra| self.term(extra).is_ok()) {
            let line = excerpt(line);
            let parts = format!("the cell, {} neighbours and the next state", wanted - 2);
            return Err(Error::input(format!("found {line}, but a transition has {wanted} entries: {parts}")));
        }
        found.truncate(wanted);
        Ok(found)
    }

    /// How many ways there are to give the bound variables their states.
    fn bindings(&self, transition: &Transition) -> usize {
        transition.bound.iter().map(|&variable| self.set(variable).states().len()).fold(1, usize::saturating_mul)
    }

    fn check_length(&self) -> Result<()> {
        let images = match &self.symmetry {
            TableSymmetry::Images(images) => images.len(),
            TableSymmetry::Permute => 1,
        };
        let limit = MAX_TRANSITIONS.min(MAX_TRANSITIONS_BY_STATES / self.states);
        if self.bound_length.saturating_mul(images) > limit {
            return Err(Error::limit(format!(
                "here the table passes its limit of {limit} transitions, counting symmetric images and each value \
                 of a repeated variable; repeat fewer variables in a line, or use a @TREE"
            )));
        }
        Ok(())
    }

    fn expand(self) -> Matcher {
        let output = self.term_count() - 1;
        let mut matcher = Matcher::new(self.states, self.ring.neighborhood, self.sets.clone());
        for transition in &self.transitions {
            for binding in 0..self.bindings(transition) {
                let terms = self.bind(transition, binding);
                let cell = terms[0];
                let neighbors = &terms[1..output];
                let next = self.set(terms[output]).states()[0];
                match &self.symmetry {
                    TableSymmetry::Permute => matcher.push_unordered(cell, neighbors, next),
                    TableSymmetry::Images(images) => {
                        for image in images {
                            matcher.push(cell, image.iter().map(|&place| neighbors[place]), next);
                        }
                    }
                }
            }
        }
        matcher
    }

    /// The terms with one state for each bound variable. The first variable changes fastest.
    fn bind(&self, transition: &Transition, mut binding: usize) -> [SetId; MAX_TERMS] {
        transition.bound.iter().fold(transition.terms, |terms, &variable| {
            let states = self.set(variable).states();
            let state = states[binding % states.len()];
            binding /= states.len();
            terms.map(|term| if term == variable { state.into() } else { term })
        })
    }
}

fn words<'t>(text: &'t str, separators: &[char]) -> impl Iterator<Item = &'t str> {
    text.split(|c: char| c.is_whitespace() || separators.contains(&c)).filter(|word| !word.is_empty())
}
