//! Outputs of the largest size: their diff, and many slow downloads.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::report;
use crate::server::{Database, Process, Server, optrack};

const SETTINGS: &str = "
[projects.p]
repository = 'repository'
[projects.p.configs.c]
suite = 'suite'
command = ['sh', 'cc.sh', '{input}', '{output}']
";
/// Two commits, each of whose compilers writes one function of 59 MB.
const SCRIPT: &str = r#"mkdir -p suite/b; echo > suite/b/f.ll; git init -qb main repository; cd repository
for opcode in add sub; do
  echo "(echo 'define void @f() {'; seq -f '  %%%.0f = $opcode i32 1, 2' 2300000; echo '}') > \$2" > cc.sh
  git add .; git -c user.name=bench -c user.email=bench@localhost commit -qm $opcode
done"#;

pub async fn run(database: &Database, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("optrack.toml"), SETTINGS)?;
    ensure!(Command::new("sh").args(["-ec", SCRIPT]).current_dir(folder).status()?.success());
    let server = Server::start_in(folder, database)?;
    let arguments =
        ["worker", "--meter", "time", "--log-level", "warn", "--server", &server.url, "--token", &server.token];
    let worker = Process(optrack(folder).args(arguments).spawn()?);
    while server.try_get("/api/v1/projects/p/compare").await?.0 != 200 {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let comparison = server.json("compare").await?;
    drop((worker, server));

    let [from, to] = ["from", "to"].map(|side| comparison[side].as_str().unwrap_or_default());
    let file = format!("from={from}&to={to}&benchmark=b&file=f.ll");
    let server = Server::start_in(folder, database)?;
    let page = String::from_utf8(server.get(&format!("/p/file?{file}")).await?.1)?;
    let (status, time, _) = server.try_get(&format!("/p/diff?{file}&function=f")).await?;
    report(
        "the diff of a function of 59 MB",
        format!("{status} in {} ms, {} MiB", time.as_millis(), server.peak_mib()?),
    );

    let digest = &page.split_once("digest=").context("the page has no download")?.1[..64];
    let server = Server::start_in(folder, database)?;
    let (mut connections, mut served) = (Vec::new(), 0);
    for _ in 0..100 {
        let mut connection = tokio::net::TcpStream::connect(server.url.trim_start_matches("http://")).await?;
        connection
            .write_all(format!("GET /p/output?digest={digest} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
            .await?;
        let mut start = [0; "HTTP/1.1 200".len()];
        connection.read_exact(&mut start).await?;
        served += usize::from(start.ends_with(b"200"));
        connections.push(connection);
    }
    report("100 stalled downloads of it", format!("{served} served and the rest refused, {} MiB", server.peak_mib()?));
    Ok(())
}
