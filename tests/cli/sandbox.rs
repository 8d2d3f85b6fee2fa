//! A temporary folder in which deriv and git run, cut off from the settings of whoever runs the tests.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const DERIV: &str = env!("CARGO_BIN_EXE_deriv");

pub struct Sandbox {
    folder: TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox {
            folder: TempDir::new().unwrap(),
        };
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    /// A git repository with no commit, in which the files are staged.
    pub fn repository(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::with(files);
        sandbox.git(&["init"]);
        sandbox.git(&["add", "."]);
        sandbox
    }

    /// A git repository with the hook, in which the files were committed unchecked.
    pub fn with_history(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::with(files);
        sandbox.git(&["init", "--initial-branch", "main"]);
        sandbox.commit_unchecked();
        sandbox.deriv(&["hook", "install"]).exits(0);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn stage(&self, name: &str, text: &str) {
        self.write(name, text);
        self.git(&["add", name]);
    }

    pub fn command(&self, program: &str, folder: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.path(folder))
            .env_clear();
        command.envs(
            ["PATH", "LD_LIBRARY_PATH"]
                .into_iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
            .env("HOME", self.path(""))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs([
            ("GIT_AUTHOR_NAME", "test"),
            ("GIT_COMMITTER_NAME", "test"),
            ("EMAIL", "test@example.org"),
        ]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn deriv(&self, arguments: &[&str]) -> Outcome {
        self.deriv_in("", arguments)
    }

    pub fn deriv_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        run(&mut self.command(DERIV, folder, arguments), "")
    }

    /// Runs a git command that must succeed.
    pub fn git(&self, arguments: &[&str]) {
        self.git_in("", arguments).exits(0);
    }

    pub fn git_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        run(&mut self.command("git", folder, arguments), "")
    }

    /// Stages everything, and tries to commit it.
    pub fn commit_all(&self) -> Outcome {
        self.git(&["add", "--all"]);
        self.commit()
    }

    pub fn commit_unchecked(&self) {
        self.git(&["add", "--all"]);
        self.commit_in("", &["--no-verify", "--allow-empty"])
            .exits(0);
    }

    /// Tries to commit in a folder, with any hook that is installed.
    pub fn commit_in(&self, folder: &str, options: &[&str]) -> Outcome {
        run(
            self.command("git", folder, &["commit", "--message", "Change"])
                .args(options),
            "",
        )
    }

    pub fn commit(&self) -> Outcome {
        self.commit_in("", &[])
    }
}

pub fn run(command: &mut Command, input: &str) -> Outcome {
    let mut child = command.spawn().unwrap();
    // A command may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome {
        code: output.status.code().expect("no signal ends the process"),
        stdout,
        stderr,
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Outcome {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Outcome {
        assert!(
            self.mentions(text),
            "`{text}` is not in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Outcome {
        assert!(
            !self.mentions(text),
            "`{text}` is in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The files of a JSON report.
    pub fn paths(&self) -> Vec<String> {
        self.json()["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file["path"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The steps of the first file of a JSON report.
    pub fn steps(&self) -> Vec<Value> {
        self.json()["files"][0]["steps"].as_array().unwrap().clone()
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}
