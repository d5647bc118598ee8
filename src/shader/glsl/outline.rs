//! Finds what a shader declares, in one pass over its preprocessed text.
//!
//! It never fails: judging the code is a compiler's job.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::integers;
use super::scanner::{Kind, Token, tokenize};
use super::types::{ValueType, is_sampler};

const QUALIFIERS: [(&str, Storage); 6] = [
    ("const", Storage::Const),
    ("uniform", Storage::Uniform),
    ("attribute", Storage::Attribute),
    ("varying", Storage::Varying),
    ("in", Storage::In),
    ("out", Storage::Out),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Const,
    Uniform,
    Attribute,
    Varying,
    In,
    Out,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Global,
    Local,
    /// Of the function with this index.
    Parameter(usize),
    /// Of the struct with this index.
    Field(usize),
}

/// Positions in these types are indices into [`Outline::tokens`].
#[derive(Debug, Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
    /// The qualifier and its position.
    pub storage: Option<(Storage, usize)>,
    pub scope: Scope,
    /// Whether it stands directly in a function's body, and not in a block or a loop's head.
    pub is_outermost: bool,
    pub position: usize,
    /// What stands between the brackets of an array.
    pub array: Option<Range<usize>>,
    /// An array's length, where that is plain integer arithmetic.
    pub length: Option<usize>,
    /// From the `=` to just before the next `,` or `;`.
    pub initialiser: Option<Range<usize>>,
    /// The `;` that ends the declaration, unless it is in the head of a loop.
    pub semicolon: Option<usize>,
}

impl Variable<'_> {
    pub fn is_global(&self, storage: Storage) -> bool {
        self.scope == Scope::Global
            && self
                .storage
                .is_some_and(|(qualifier, _)| qualifier == storage)
    }
}

#[derive(Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub position: usize,
    pub return_type: &'a str,
    pub parameter_types: Vec<&'a str>,
    /// The opening brace. A prototype has none.
    pub body: Option<usize>,
}

#[derive(Debug)]
pub struct Directive<'a> {
    /// `define`, `extension` and so on.
    pub name: &'a str,
    /// The word after that, or nothing.
    pub subject: &'a str,
    pub tokens: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Each struct's name and its position.
    pub structs: Vec<(&'a str, usize)>,
    pub directives: Vec<Directive<'a>>,
    /// Each opening bracket of any kind, with the one that closes it.
    pub(super) brackets: HashMap<usize, usize>,
}

impl<'a> Outline<'a> {
    /// Reads the result of [`super::scanner::clean`].
    pub fn of(cleaned: &'a str) -> Outline<'a> {
        let tokens = tokenize(cleaned);
        let outline = Outline {
            text: cleaned,
            brackets: match_brackets(&tokens),
            tokens,
            ..Outline::default()
        };
        let mut parser = Parser {
            outline,
            ..Parser::default()
        };
        let mut position = 0;
        while let Some(token) = parser.outline.tokens.get(position) {
            position = if token.in_directive {
                parser.directive(position)
            } else {
                parser.code(position)
            };
        }
        parser.outline
    }

    /// The token at a position, or nothing past the end.
    pub fn at(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |token| token.text)
    }

    /// The line of the token at a position, counted from 0.
    pub fn line(&self, position: usize) -> usize {
        self.tokens[position].line
    }

    pub fn words(&self) -> HashSet<&'a str> {
        self.tokens
            .iter()
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.text)
            .collect()
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn globals(&self, storage: Storage) -> impl Iterator<Item = &Variable<'a>> {
        self.variables
            .iter()
            .filter(move |variable| variable.is_global(storage))
    }

    pub fn has_version(&self) -> bool {
        self.directives
            .iter()
            .any(|directive| directive.name == "version")
    }

    /// The index of the function that a position in a head or a body belongs to.
    pub fn function_at(&self, position: usize) -> usize {
        self.functions
            .partition_point(|function| function.position < position)
            .saturating_sub(1)
    }

    /// The positions where the code reads or writes the global variable of this name.
    pub fn uses_of_global(&self, name: &str) -> Vec<usize> {
        let declarations: Vec<&Variable> = self
            .variables
            .iter()
            .filter(|variable| variable.name == name)
            .collect();
        let is_global_use = |position: usize| {
            let is_hidden = |variable: &&Variable| {
                matches!(variable.scope, Scope::Local | Scope::Parameter(_))
                    && variable.position < position
                    && self.function_at(variable.position) == self.function_at(position)
            };
            self.at(position.wrapping_sub(1)) != "."
                && !declarations
                    .iter()
                    .any(|variable| variable.position == position || is_hidden(variable))
        };
        (0..self.tokens.len())
            .filter(|&position| self.at(position) == name && is_global_use(position))
            .collect()
    }

    /// Every name that is declared at the top level, with its position.
    pub fn global_names(&self) -> impl Iterator<Item = (&'a str, usize)> {
        let variables = self
            .variables
            .iter()
            .filter(|variable| variable.scope == Scope::Global);
        (variables.map(|variable| (variable.name, variable.position)))
            .chain(
                self.functions
                    .iter()
                    .map(|function| (function.name, function.position)),
            )
            .chain(self.structs.iter().copied())
    }
}

fn match_brackets(tokens: &[Token]) -> HashMap<usize, usize> {
    let (mut pairs, mut open) = (HashMap::new(), Vec::new());
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            _ if token.in_directive => {}
            "(" | "[" | "{" => open.push(position),
            ")" | "]" | "}" => pairs.extend(open.pop().map(|start| (start, position))),
            _ => {}
        }
    }
    pairs
}

#[derive(Debug, Clone, Copy, Default)]
struct Nesting {
    braces: usize,
    parentheses: usize,
    /// The struct being defined, and the depth of braces round it.
    structure: Option<(usize, usize)>,
    /// The function whose head is being read.
    function: Option<usize>,
}

/// A declaration that a comma may continue.
struct Declaration {
    first_variable: usize,
    parentheses: usize,
}

#[derive(Default)]
struct Parser<'a> {
    outline: Outline<'a>,
    struct_names: HashSet<&'a str>,
    /// The value of each `const int` so far.
    constants: HashMap<&'a str, i32>,
    nesting: Nesting,
    storage: Option<(Storage, usize)>,
    /// The qualifier in front of the struct being defined.
    struct_storage: Option<(Storage, usize)>,
    declaration: Option<Declaration>,
}

/// Each step takes the position of a token and returns the next one to look at.
impl<'a> Parser<'a> {
    fn directive(&mut self, start: usize) -> usize {
        let tokens = &self.outline.tokens[start..];
        let line = &tokens[..tokens
            .iter()
            .take_while(|token| token.line == tokens[0].line)
            .count()];
        let [name, subject] = [1, 2].map(|index| line.get(index).map_or("", |token| token.text));
        let end = start + line.len();
        self.outline.directives.push(Directive {
            name,
            subject,
            tokens: start..end,
        });
        end
    }

    fn code(&mut self, position: usize) -> usize {
        let text = self.outline.at(position);
        if let Some(&(_, storage)) = QUALIFIERS.iter().find(|(word, _)| *word == text) {
            self.storage = Some((storage, position));
            return position + 1;
        }
        match text {
            "struct" => {
                let name = self.word(position + 1).unwrap_or("");
                self.nesting.structure = Some((self.outline.structs.len(), self.nesting.braces));
                self.outline.structs.push((name, position + 1));
                self.struct_names.insert(name);
                self.struct_storage = self.storage.take();
            }
            "(" | ")" | "{" | "}" | "," | ";" => return self.punctuation(position),
            _ if self.is_type(text) => return self.typed(text, position + 1),
            _ => {}
        }
        position + 1
    }

    fn punctuation(&mut self, position: usize) -> usize {
        self.storage = None;
        let symbol = self.outline.at(position);
        let nesting = &mut self.nesting;
        match symbol {
            "(" => nesting.parentheses += 1,
            ")" => nesting.parentheses = nesting.parentheses.saturating_sub(1),
            "{" => {
                nesting.braces += 1;
                if let Some(function) = nesting.function.take() {
                    self.outline.functions[function].body = Some(position);
                }
            }
            "}" => {
                nesting.braces = nesting.braces.saturating_sub(1);
                let braces = nesting.braces;
                if let Some((index, _)) = nesting.structure.take_if(|(_, depth)| *depth == braces) {
                    self.storage = self.struct_storage.take();
                    return self.typed(self.outline.structs[index].0, position + 1);
                }
            }
            ";" => nesting.function = None,
            _ => {}
        }
        let depth = self.nesting.parentheses;
        match (symbol, &self.declaration) {
            (",", Some(open)) if open.parentheses == depth && self.word(position + 1).is_some() => {
                let first = self.outline.variables[open.first_variable].clone();
                self.end_initialiser(position);
                let array = first.array.filter(|size| size.start < first.position);
                return self.variable(first.type_name, first.storage, array, position + 1);
            }
            (";", Some(open)) => {
                for variable in &mut self.outline.variables[open.first_variable..] {
                    variable.semicolon = (depth == 0).then_some(position);
                }
                self.end_initialiser(position);
                self.declaration = None;
            }
            _ => {}
        }
        position + 1
    }

    /// Reads what follows a type: a function, a variable, or neither, as in a constructor.
    fn typed(&mut self, type_name: &'a str, after_type: usize) -> usize {
        let array = self.brackets(after_type);
        let position = array.as_ref().map_or(after_type, |size| size.end + 1);
        let in_head = self
            .nesting
            .function
            .filter(|_| self.nesting.parentheses > 0);
        if let Some(function) = in_head.filter(|_| type_name != "void") {
            self.outline.functions[function]
                .parameter_types
                .push(type_name);
        }
        let Some(name) = self.word(position) else {
            return after_type;
        };
        if self.outline.at(position + 1) == "(" {
            // Functions stand at the top level, even after a bracket that was left open.
            self.nesting = Nesting {
                function: Some(self.outline.functions.len()),
                ..Nesting::default()
            };
            let function = Function {
                name,
                position,
                return_type: type_name,
                parameter_types: Vec::new(),
                body: None,
            };
            self.outline.functions.push(function);
            return position + 1;
        }
        let (first_variable, parentheses) =
            (self.outline.variables.len(), self.nesting.parentheses);
        self.declaration = in_head.is_none().then_some(Declaration {
            first_variable,
            parentheses,
        });
        self.variable(type_name, self.storage, array, position)
    }

    fn variable(
        &mut self,
        type_name: &'a str,
        storage: Option<(Storage, usize)>,
        array: Option<Range<usize>>,
        position: usize,
    ) -> usize {
        let size_after_name = self.brackets(position + 1);
        let next = size_after_name
            .as_ref()
            .map_or(position + 1, |size| size.end + 1);
        let scope = match self.nesting {
            Nesting {
                function: Some(function),
                ..
            } => Scope::Parameter(function),
            Nesting {
                structure: Some((structure, _)),
                ..
            } => Scope::Field(structure),
            Nesting {
                braces: 0,
                parentheses: 0,
                ..
            } => Scope::Global,
            _ => Scope::Local,
        };
        let array = size_after_name.or(array);
        let length = array.clone().and_then(|size| self.integer(size));
        self.outline.variables.push(Variable {
            name: self.outline.at(position),
            type_name,
            storage,
            scope,
            is_outermost: self.nesting.braces == 1 && self.nesting.parentheses == 0,
            position,
            array,
            length: length.and_then(|length| length.try_into().ok()),
            initialiser: (self.outline.at(next) == "=").then_some(next..next),
            semicolon: None,
        });
        next
    }

    fn end_initialiser(&mut self, end: usize) {
        let Some(variable) = self.outline.variables.last_mut() else {
            return;
        };
        let Some(initialiser) = &mut variable.initialiser else {
            return;
        };
        initialiser.end = end;
        let (name, formula) = (variable.name, initialiser.start + 1..end);
        if let ("int", Some((Storage::Const, _))) = (variable.type_name, variable.storage) {
            let value = self.integer(formula);
            self.constants.extend(value.map(|value| (name, value)));
        }
    }

    fn integer(&self, positions: Range<usize>) -> Option<i32> {
        let words: Vec<&str> = positions.map(|at| self.outline.at(at)).collect();
        integers::evaluate(&words, &|name| self.constants.get(name).copied())
    }

    /// What stands between the square brackets that open at a position.
    fn brackets(&self, open: usize) -> Option<Range<usize>> {
        let close = self.outline.brackets.get(&open)?;
        (self.outline.at(open) == "[").then_some(open + 1..*close)
    }

    fn word(&self, position: usize) -> Option<&'a str> {
        let token = self.outline.tokens.get(position)?;
        (token.kind == Kind::Word && !token.in_directive).then_some(token.text)
    }

    fn is_type(&self, word: &str) -> bool {
        word == "void"
            || ValueType::named(word).is_some()
            || is_sampler(word)
            || self.struct_names.contains(word)
    }
}
