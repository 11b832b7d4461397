//! Recognises code that imports, binds or looks up by a name which only exists at run time.

use tracelock_core::Text;
use tree_sitter::Node;

use super::facts::{Dotted, Role, Use};
use super::modules::join;
use super::resolve::Resolved;
use super::syntax::{argument, dotted, string};

const IMPORTS_BY_NAME: [&str; 6] = [
    "importlib.import_module",
    "importlib.__import__",
    "builtins.__import__",
    "pytest.importorskip",
    "runpy.run_module",
    "pkgutil.resolve_name",
];
const IMPORTS_BY_PATH: [&str; 14] = [
    "importlib.util.spec_from_file_location",
    "importlib.util.spec_from_loader",
    "importlib.util.module_from_spec",
    "importlib.machinery.SourceFileLoader",
    "importlib.machinery.SourcelessFileLoader",
    "runpy.run_path",
    "imp.load_source",
    "imp.load_module",
    "imp.load_compiled",
    "zipimport.zipimporter",
    "pydoc.locate",
    "pydoc.importfile",
    "pydoc.safeimport",
    "builtins.execfile",
];
const FRAMES: [&str; 9] = [
    "_getframe",
    "currentframe",
    "f_globals",
    "f_locals",
    "f_back",
    "tb_frame",
    "gi_frame",
    "__globals__",
    "get_objects",
];

pub enum Effect<'a> {
    /// Gets a module, whose name may be unknown, by a call.
    Import(Option<Text>),
    /// Reads `sys.modules`, with the key if that is known. `.` is the file's own module.
    Modules(Option<Text>),
    /// `exec` or `eval`.
    Execute {
        may_import: bool,
    },
    /// `globals()`, `locals()` or `vars()`, with the key if a literal one follows.
    Namespace {
        is_global: bool,
        key: Option<&'a str>,
    },
    /// `vars(object)` or `object.__dict__`.
    Dictionary(Dotted<'a>),
    /// `setattr` and its like, with the attribute's name if that is a literal.
    Set {
        object: &'a str,
        name: Option<&'a str>,
    },
    /// `getattr` and its like.
    Get {
        object: Dotted<'a>,
        name: Option<&'a str>,
    },
    Frame,
    /// Runs tests in this process.
    Launch,
}

pub fn of<'a>(used: &Use<'a>, resolved: &Resolved, text: &'a str) -> Option<Effect<'a>> {
    let call = if let Role::Called(call) = used.role { Some(call) } else { None };
    let given = |position, keyword| argument(call?, position, keyword, text);
    let literal = |position, keyword| string(given(position, keyword)?, text);
    let object = || given(0, "object").map_or_else(Dotted::new, |node| dotted(node, text).0);
    let set =
        |at| Effect::Set { object: given(0, "").map_or("", |node| &text[node.byte_range()]), name: literal(at, "") };
    let is = |names: &[&str]| resolved.is_any(names);
    let (last, before) = used.name.split_last()?;

    Some(if is(&IMPORTS_BY_NAME) {
        Effect::Import(call.and_then(|call| imported(call, resolved, text)))
    } else if is(&IMPORTS_BY_PATH) || call.is_some() && ["exec_module", "load_module"].contains(last) {
        Effect::Import(None)
    } else if is(&["builtins.exec", "builtins.eval"]) {
        Effect::Execute { may_import: literal(0, "source").is_none_or(|code| code.contains("import")) }
    } else if is(&["builtins.vars"]) && given(0, "").is_some() {
        Effect::Dictionary(object())
    } else if call.is_some() && is(&["builtins.locals", "builtins.vars"]) || is(&["builtins.globals"]) {
        let key = call.and_then(|call| string(call.parent()?.child_by_field_name("subscript")?, text));
        Effect::Namespace { is_global: is(&["builtins.globals"]), key }
    } else if is(&["builtins.setattr", "builtins.delattr"]) {
        set(1)
    } else if ["__setattr__", "__delattr__"].contains(last) && call.is_some() {
        match (given(if *last == "__setattr__" { 2 } else { 1 }, ""), before) {
            (Some(_), _) => set(1),
            (None, [""]) if call.is_some_and(|call| text[call.byte_range()].starts_with("super(")) => {
                Effect::Set { object: "self", name: literal(0, "") }
            }
            (None, _) => Effect::Set { object: if before == ["self"] { "self" } else { "" }, name: literal(0, "") },
        }
    } else if *last == "__dict__" && matches!(used.role, Role::Compared) {
        return None;
    } else if let Some(at) = used.name.iter().position(|part| *part == "__dict__") {
        Effect::Dictionary(used.name[..at].into())
    } else if is(&["builtins.getattr", "inspect.getattr_static"]) {
        Effect::Get { object: object(), name: literal(1, "attr") }
    } else if is(&["inspect.getmembers", "inspect.getmembers_static"]) {
        Effect::Get { object: object(), name: None }
    } else if is(&["operator.attrgetter", "operator.methodcaller"]) || *last == "__getattribute__" {
        Effect::Get { object: Dotted::new(), name: literal(0, "") }
    } else if resolved.names.iter().any(|name| name.starts_with("sys.modules")) {
        let key = if let Role::Indexed(key) = used.role { Some(key) } else { given(0, "") };
        Effect::Modules(key.and_then(|key| module_key(key, text)))
    } else if is(&["inspect.stack", "inspect.getmodule"]) || used.name.iter().any(|part| FRAMES.contains(part)) {
        Effect::Frame
    } else if is_launch(used, resolved) {
        Effect::Launch
    } else {
        return None;
    })
}

fn is_launch(used: &Use, resolved: &Resolved) -> bool {
    let runners = ["pytest", "unittest", "absltest", "nose", "nose2", "cmdline"];
    let is_main = |name: &Text| matches!(name.rsplit('.').collect::<Vec<_>>()[..], ["main" | "console_main" | "TestProgram" | "TextTestRunner", module, ..] if runners.contains(&module));
    resolved.names.iter().any(is_main) || matches!(used.name.last(), Some(&("unittest_main" | "pytest_main")))
}

fn module_key(key: Node, text: &str) -> Option<Text> {
    if &text[key.byte_range()] == "__name__" { Some(".".into()) } else { string(key, text).map(Into::into) }
}

/// The module that an import call returns.
fn imported(call: Node, resolved: &Resolved, text: &str) -> Option<Text> {
    let given = |position, keyword| argument(call, position, keyword, text);
    let name = string(given(0, "name").or_else(|| given(0, "modname"))?, text)?.split(':').next()?;
    if resolved.is_any(&["builtins.__import__", "importlib.__import__"]) {
        let level: usize = given(4, "level").map_or(Some(0), |level| text[level.byte_range()].parse().ok())?;
        // Without a list of names it returns the outermost package, which holds the module either way.
        return Some(join(&".".repeat(level.min(100)), name.split('.').next()?));
    }
    let inner = name.trim_start_matches('.');
    let Some(levels_up) = (name.len() - inner.len()).checked_sub(1) else { return Some(name.into()) };
    let package = given(1, "package")?;
    match string(package, text) {
        Some(package) => Some(join(package.rsplitn(levels_up + 1, '.').last()?, inner)),
        None => (&text[package.byte_range()] == "__package__").then(|| name.into()),
    }
}
