//! One run of a controller's subcommand.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tack_runtime::protocol;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::{Error, Result};

/// The process ends when this is dropped. It shares standard error, where a credential helper may prompt.
pub struct Conversation {
    program: PathBuf,
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

/// What every reply may hold.
#[derive(Deserialize)]
struct Envelope {
    protocol: u64,
    error: Option<String>,
}

impl Conversation {
    pub fn start(program: &Path, words: &[String], kubeconfig: Option<&Path>) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(words).envs(kubeconfig.map(|path| ("KUBECONFIG", path)));
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
        let mut child = spawned.map_err(Error::io(format!("cannot run {}", program.display())))?;
        let output =
            child.stdout.take().ok_or_else(|| Error::Controller("a controller's output is not a pipe".into()))?;
        Ok(Self { program: program.into(), child, replies: BufReader::new(output).lines() })
    }

    pub async fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T> {
        let line = serde_json::to_string(request).map_err(|error| Error::Controller(error.to_string()))? + "\n";
        if let Some(input) = &mut self.child.stdin {
            // If the controller has stopped, its reply says why.
            let _ = input.write_all(line.as_bytes()).await;
        }
        self.reply().await
    }

    pub async fn reply<T: DeserializeOwned>(&mut self) -> Result<T> {
        let program = self.program.display();
        let unreadable = |cause: String| Error::Controller(format!("the reply of {program} cannot be read: {cause}"));
        let Some(line) = self.replies.next_line().await.map_err(|error| unreadable(error.to_string()))? else {
            let status = self.child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
            return Err(Error::Controller(format!("{program} ended without a reply ({status})")));
        };
        let reply: Envelope = serde_json::from_str(&line).map_err(|error| unreadable(error.to_string()))?;
        if reply.protocol != protocol::VERSION {
            let (theirs, ours) = (reply.protocol, protocol::VERSION);
            return Err(Error::Controller(format!(
                "{program} speaks protocol {theirs}, and this plugin {ours}: install both from one release"
            )));
        }
        match reply.error {
            Some(message) => Err(Error::Controller(message)),
            None => serde_json::from_str(&line).map_err(|error| unreadable(error.to_string())),
        }
    }
}
