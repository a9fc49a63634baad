//! A disk that can be filled, and a PostgreSQL that can be crashed.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::database::Database;
use crate::harness::execute;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn as_root(program: &str) -> Command {
    let mut command = Command::new(if is_root() { "env" } else { "sudo" });
    command.arg(program);
    command
}

/// PostgreSQL refuses to run as root, and must own its folders.
fn give_to_postgres(folder: &Path) {
    if is_root() {
        execute(Command::new("chown").arg("postgres").arg(folder)).success();
    }
}

pub struct SmallDisk(TempDir);

impl SmallDisk {
    pub fn mount() -> SmallDisk {
        let folder = TempDir::new().unwrap();
        execute(as_root("mount").args(["-t", "tmpfs", "-o", "size=32m", "none"]).arg(folder.path())).success();
        SmallDisk(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn fill(&self) {
        let error = std::fs::write(self.path().join("ballast"), vec![1; 33 << 20]).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
    }

    pub fn empty(&self) {
        std::fs::remove_file(self.path().join("ballast")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        execute(as_root("umount").arg("--lazy").arg(self.path()));
    }
}

/// A PostgreSQL server that listens on a socket in its own folder only. `initdb` and `pg_ctl` must be on the path.
pub struct PostgresCluster(TempDir);

impl PostgresCluster {
    pub fn start() -> PostgresCluster {
        let cluster = PostgresCluster(TempDir::new().unwrap());
        give_to_postgres(cluster.0.path());
        execute(cluster.command("initdb").args(["--auth=trust", "--username=optrack", "--encoding=UTF8", "--no-sync"]))
            .success();
        cluster.restart();
        cluster
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(if is_root() { "runuser" } else { "env" });
        command.args(if is_root() { &["-u", "postgres", "--"][..] } else { &[] });
        command.arg(which::which(program).unwrap()).args(["-D", "data"]).current_dir(self.0.path());
        command
    }

    pub fn restart(&self) {
        let options = format!("-h '' -p 5432 -k {} -c fsync=off", self.0.path().display());
        execute(self.command("pg_ctl").args(["start", "-w", "-l", "log", "-o", &options])).success();
    }

    pub fn crash(&self) {
        execute(self.command("pg_ctl").args(["stop", "-m", "immediate"]));
    }

    fn database_named(&self, name: &str) -> Database {
        Database::at(format!("postgres://optrack@localhost:5432/{name}?host={}", self.0.path().display()))
    }

    pub fn database(&self) -> Database {
        self.database_named("postgres")
    }

    pub async fn database_on(&self, disk: &SmallDisk) -> Database {
        let folder = disk.path().join("tables");
        std::fs::create_dir(&folder).unwrap();
        give_to_postgres(&folder);
        let connection = &mut self.database().connect().await;
        let space = format!("CREATE TABLESPACE small LOCATION '{}'", folder.display());
        for sql in [space, "CREATE DATABASE small TABLESPACE small".into()] {
            sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut *connection).await.unwrap();
        }
        self.database_named("small")
    }
}

impl Drop for PostgresCluster {
    fn drop(&mut self) {
        self.crash();
    }
}
