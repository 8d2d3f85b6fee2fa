//! `deriv hook`: a plain git pre-commit hook. A hook that deriv did not write, or that was edited, is never touched.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::arguments::HookAction;
use crate::git::Repository;
use crate::terminal::{self, printable};

const CHECK: &str = "check --staged --since HEAD";
const HEADER: &str =
    "#!/bin/sh\n# Written by `deriv hook install`; `deriv hook uninstall` removes it.\n";

#[derive(PartialEq, Eq)]
enum Owner {
    Nobody,
    Deriv,
    SomeoneElse,
}

pub fn run(action: HookAction) -> Result<()> {
    let folder = Repository::enclosing()?.hooks_folder()?;
    let hook = folder.join("pre-commit");
    let name = hook.display();
    let outcome = match (
        action,
        owner(&hook).with_context(|| format!("cannot read {name}"))?,
    ) {
        (HookAction::Install, Owner::SomeoneElse) => {
            bail!(
                "{name} is another hook and was left alone; add this line to it: deriv {CHECK} || exit"
            )
        }
        (HookAction::Uninstall, Owner::SomeoneElse) => {
            bail!("{name} is not as deriv wrote it and was left alone")
        }
        (HookAction::Install, _) => {
            write_hook(&folder, &hook).with_context(|| format!("cannot write {name}"))?;
            format!("installed {name}")
        }
        (HookAction::Uninstall, Owner::Deriv) => {
            fs::remove_file(&hook).with_context(|| format!("cannot remove {name}"))?;
            format!("removed {name}")
        }
        (HookAction::Uninstall, Owner::Nobody) => "no hook is installed".to_owned(),
    };
    terminal::print(|out| writeln!(out, "{}", printable(&outcome)))
}

/// The script up to the path of the executable, and after it. Git clients with a window often have a short `PATH`,
/// so the executable that installed the hook is tried first.
fn script_around_path() -> (String, String) {
    (
        format!("{HEADER}deriv='"),
        format!("'\n[ -x \"$deriv\" ] || deriv=deriv\nexec \"$deriv\" {CHECK}\n"),
    )
}

fn owner(hook: &Path) -> Result<Owner> {
    match hook.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Owner::Nobody),
        Ok(metadata) if !metadata.is_file() => return Ok(Owner::SomeoneElse),
        _ => {}
    }
    let (script, (before, after)) = (fs::read(hook)?, script_around_path());
    let path = script
        .strip_prefix(before.as_bytes())
        .and_then(|rest| rest.strip_suffix(after.as_bytes()));
    Ok(if path.is_some_and(|path| !path.contains(&b'\n')) {
        Owner::Deriv
    } else {
        Owner::SomeoneElse
    })
}

fn write_hook(folder: &Path, hook: &Path) -> Result<()> {
    let executable = std::env::current_exe()?
        .to_string_lossy()
        .replace('\'', r"'\''");
    let (before, after) = script_around_path();
    fs::create_dir_all(folder)?;
    let mut file = fs::File::create(hook)?;
    write!(file, "{before}{executable}{after}")?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
