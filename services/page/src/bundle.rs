//! Joins JavaScript modules into one plain script, since browsers load no module from the disk.
//!
//! A module must have this shape, however its lines are broken:
//!
//! ```js
//! import { first, second } from "./other.js"; // Any number of these, before all other code.
//!
//! function third() {} // The body.
//!
//! export { third }; // At most one of these, at the very end.
//! ```
//!
//! Only the two ends are parsed. The body is copied unchanged into a function, where it keeps a
//! scope of its own. Other forms of `import` and `export` are refused.

/// Why modules cannot be bundled. Each variant names the file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BundleError {
    #[error("there is no module {0}")]
    NoSuchModule(String),
    #[error("{0} imports itself, directly or through other modules")]
    ImportCycle(String),
    #[error("{file} has an import or an export of an unsupported form: {line}")]
    UnsupportedStatement { file: String, line: String },
    #[error("{file} imports {name}, which {from} does not export")]
    NotExported { file: String, name: String, from: String },
    #[error("{file} exports {name}, which must be a function, a class or a const")]
    ExportedVariable { file: String, name: String },
}

/// Finds the source of a module by its file name.
type ReadFile = fn(&str) -> Option<&'static str>;

struct Module {
    file: &'static str,
    imports: Vec<Import>,
    body: &'static str,
    exports: Vec<&'static str>,
}

struct Import {
    names: Vec<&'static str>,
    from: &'static str,
}

/// Reads modules, and puts each after those that it imports.
struct Loader {
    read_file: ReadFile,
    loaded: Vec<Module>,
    /// The files whose imports are being loaded.
    in_progress: Vec<&'static str>,
}

/// A script that does what the module `entry` does.
pub(crate) fn bundle(entry: &'static str, read_file: ReadFile) -> Result<String, BundleError> {
    let mut loader = Loader { read_file, loaded: Vec::new(), in_progress: Vec::new() };
    loader.load(entry)?;

    // Modules always run in strict mode.
    let mut script = String::from("\"use strict\";\nconst bundledModules = {};\n");
    for module in &loader.loaded {
        script += &module.to_script();
    }
    Ok(script)
}

impl Loader {
    /// Loads `file` unless it is loaded already, and returns the names that it exports.
    fn load(&mut self, file: &'static str) -> Result<Vec<&'static str>, BundleError> {
        if let Some(module) = self.loaded.iter().find(|module| module.file == file) {
            return Ok(module.exports.clone());
        }
        if self.in_progress.contains(&file) {
            return Err(BundleError::ImportCycle(file.to_owned()));
        }
        let source = (self.read_file)(file).ok_or(BundleError::NoSuchModule(file.to_owned()))?;
        let module = Module::parse(file, source)?;

        self.in_progress.push(file);
        for import in &module.imports {
            let exported = self.load(import.from)?;
            if let Some(&name) = import.names.iter().find(|name| !exported.contains(name)) {
                return Err(BundleError::NotExported {
                    file: file.to_owned(),
                    name: name.to_owned(),
                    from: import.from.to_owned(),
                });
            }
        }
        self.in_progress.pop();

        let exports = module.exports.clone();
        self.loaded.push(module);
        Ok(exports)
    }
}

impl Module {
    fn parse(file: &'static str, source: &'static str) -> Result<Self, BundleError> {
        let mut imports = Vec::new();
        let mut rest = source;
        while let Some((import, after_import)) = parse_import(skip_comments(rest)) {
            imports.push(import);
            rest = after_import;
        }
        let (body, exports) = split_off_exports(rest).unwrap_or((rest, Vec::new()));

        if let Some(line) = body.lines().find(|line| has_module_syntax(line)) {
            let line = line.trim().to_owned();
            return Err(BundleError::UnsupportedStatement { file: file.to_owned(), line });
        }
        // An importer gets a copy of each value, and so would miss a later assignment.
        if let Some(&name) = exports.iter().find(|name| !declares_constant(body, name)) {
            let name = name.to_owned();
            return Err(BundleError::ExportedVariable { file: file.to_owned(), name });
        }
        Ok(Self { file, imports, body, exports })
    }

    /// A statement that runs the module, and stores its exports in `bundledModules`.
    fn to_script(&self) -> String {
        let mut script = format!("\nbundledModules[\"{}\"] = (() => {{\n", self.file);
        for import in &self.imports {
            let names = import.names.join(", ");
            script += &format!("const {{ {names} }} = bundledModules[\"{}\"];\n", import.from);
        }
        script += self.body;
        script += &format!("\nreturn {{ {} }};\n}})();\n", self.exports.join(", "));
        script
    }
}

/// `source` without the blank space and the comments at its start.
fn skip_comments(source: &str) -> &str {
    let mut rest = source.trim_start();
    loop {
        let comment_end = if rest.starts_with("//") {
            "\n"
        } else if rest.starts_with("/*") {
            "*/"
        } else {
            return rest;
        };
        let Some((_comment, after_comment)) = rest[2..].split_once(comment_end) else {
            return rest;
        };
        rest = after_comment.trim_start();
    }
}

/// Parses `import { a, b } from "./file.js";` at the start of `source`, and returns the rest too.
fn parse_import(source: &'static str) -> Option<(Import, &'static str)> {
    let rest = source.strip_prefix("import")?;
    let (names, rest) = parse_names(rest)?;
    let rest = rest.trim_start().strip_prefix("from")?;
    let rest = rest.trim_start().strip_prefix("\"./")?;
    let (from, rest) = rest.split_once('"')?;
    let rest = rest.strip_prefix(';')?;
    Some((Import { names, from }, rest))
}

/// If `source` ends with `export { a, b };`, returns what precedes that, and the names.
fn split_off_exports(source: &str) -> Option<(&str, Vec<&str>)> {
    let (body, statement) = source.rsplit_once("\nexport ")?;
    let (names, rest) = parse_names(statement)?;
    if rest.trim() == ";" { Some((body, names)) } else { None }
}

/// Parses `{ a, b }` at the start of `source`, and returns the rest too.
fn parse_names(source: &str) -> Option<(Vec<&str>, &str)> {
    let (list, rest) = source.trim_start().strip_prefix('{')?.split_once('}')?;
    let names: Vec<&str> = list.trim().split_terminator(',').map(str::trim).collect();
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(is_name_character);
    if names.iter().all(is_name) { Some((names, rest)) } else { None }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '$'
}

/// Whether a line uses syntax that needs a real module. In doubt it says yes, even inside a string.
fn has_module_syntax(line: &str) -> bool {
    let first_word = line.trim_start().split(|character| !is_name_character(character)).next();
    matches!(first_word, Some("import" | "export"))
        || line.contains("import(")
        || line.contains("import.meta")
}

/// Whether the top level of `body` declares `name` as a function, a class or a `const`.
fn declares_constant(body: &str, name: &str) -> bool {
    const KEYWORDS: [&str; 5] =
        ["function ", "async function ", "async function* ", "class ", "const "];
    body.lines().any(|line| {
        KEYWORDS
            .iter()
            .filter_map(|keyword| line.strip_prefix(keyword)?.strip_prefix(name))
            .any(|after_name| !after_name.starts_with(is_name_character))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_file(name: &str) -> Option<&'static str> {
        Some(match name {
            "numbers.js" => "const one = 1;\nconst two = 2;\n\nexport {\n  one,\n  two,\n};\n",
            "sum.js" => {
                "// A comment.\n/** Another. */\n\
                 import {\n  one,\n  two,\n} from \"./numbers.js\";\n\
                 const sum = one + two;\nexport { sum };\n"
            }
            "main.js" => {
                "import { sum } from \"./sum.js\";\nimport { one } from \"./numbers.js\";\n\
                 show(sum, one);\n"
            }
            "cycle.js" => "import { one } from \"./cycle.js\";",
            "wrong-file.js" => "import { one } from \"./absent.js\";",
            "wrong-name.js" => "import { three } from \"./numbers.js\";",
            _ => return None,
        })
    }

    #[test]
    fn each_module_runs_once_in_its_own_scope_after_those_that_it_imports() {
        let script = bundle("main.js", read_file).unwrap();
        let lines: Vec<&str> = script.lines().filter(|line| !line.is_empty()).collect();
        let expected = [
            r#""use strict";"#,
            r#"const bundledModules = {};"#,
            r#"bundledModules["numbers.js"] = (() => {"#,
            r#"const one = 1;"#,
            r#"const two = 2;"#,
            r#"return { one, two };"#,
            r#"})();"#,
            r#"bundledModules["sum.js"] = (() => {"#,
            r#"const { one, two } = bundledModules["numbers.js"];"#,
            r#"const sum = one + two;"#,
            r#"return { sum };"#,
            r#"})();"#,
            r#"bundledModules["main.js"] = (() => {"#,
            r#"const { sum } = bundledModules["sum.js"];"#,
            r#"const { one } = bundledModules["numbers.js"];"#,
            r#"show(sum, one);"#,
            r#"return {  };"#,
            r#"})();"#,
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn other_forms_of_import_and_export_are_refused() {
        for source in [
            "import one from \"./numbers.js\";",
            "import * as numbers from \"./numbers.js\";",
            "import { one as first } from \"./numbers.js\";",
            "import { one } from \"a-package\";",
            "import \"./numbers.js\";",
            "start();\nimport { one } from \"./numbers.js\";",
            "const numbers = import(\"./numbers.js\");",
            "const address = import.meta.url;",
            "\nexport const one = 1;",
            "\nexport default 1;",
            "\nexport { one } from \"./numbers.js\";",
            "const one = 1;\nexport { one };\nstart();",
            "const text = `\nexport { text };\n`;",
        ] {
            let error = Module::parse("test.js", source).err();
            assert!(matches!(error, Some(BundleError::UnsupportedStatement { .. })), "{source}");
        }
    }

    #[test]
    fn a_variable_cannot_be_exported() {
        let error = Module::parse("test.js", "const counter = 0;\nlet count;\nexport { count };");
        assert!(matches!(error, Err(BundleError::ExportedVariable { .. })));
    }

    #[test]
    fn an_import_that_cannot_be_met_is_refused() {
        let error = |entry| bundle(entry, read_file).unwrap_err();
        assert_eq!(error("cycle.js"), BundleError::ImportCycle("cycle.js".to_owned()));
        assert_eq!(error("wrong-file.js"), BundleError::NoSuchModule("absent.js".to_owned()));
        assert!(matches!(error("wrong-name.js"), BundleError::NotExported { .. }));
    }
}
