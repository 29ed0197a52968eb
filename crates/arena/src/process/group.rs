//! Making sure that a program, and everything that it starts, dies with us.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// A child process that is killed, with its descendants, when this is dropped.
///
/// On Unix the child leads a process group, and a watchdog shell kills that group once a pipe from
/// us closes. The system closes the pipe however we end, so this holds after `kill -9` too.
pub(super) struct Group {
    pub leader: Child,
    watchdog: Option<Child>,
}

impl Group {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const SCRIPT: &str = r#"trap '' HUP INT TERM
            read group || exit; read nothing; kill -s KILL -- "-$group""#;

        let mut watchdog = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let leader = command.process_group(0).spawn().inspect_err(|_| drop(watchdog.wait()))?;
        let line = format!("{}\n", leader.id());
        let told = watchdog.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(line.as_bytes()));
        let group = Self { leader, watchdog: Some(watchdog) };
        told.map(|()| group)
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { leader: command.spawn()?, watchdog: None })
    }

    /// Kills whatever still runs, and says how the leader ended.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        if let Some(mut watchdog) = self.watchdog.take() {
            // Waiting closes its pipe first.
            let _ = watchdog.wait();
        }
        self.leader.kill()?;
        self.leader.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}
