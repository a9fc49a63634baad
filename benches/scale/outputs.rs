//! Outputs of the largest size: their diff, and many slow downloads.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use scraper::{Html, Selector};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use url::Url;

use crate::report;
use crate::server::{Database, Process, STEP_TIMEOUT, Server, execute, optrack, with_deadline};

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

fn first_download_digest(page: &str, server_url: &str) -> Result<String> {
    let page = Html::parse_document(page);
    let downloads = Selector::parse("a[download]").unwrap();
    let link = page.select(&downloads).find_map(|link| link.attr("href")).context("the page has no download")?;
    let url = Url::parse(server_url)?.join(link)?;
    let (_, digest) = url.query_pairs().find(|(key, _)| key == "digest").context("the link has no digest")?;
    Ok(digest.into_owned())
}

/// Reads only the reply's status. Returns the stalled connection, and whether the server has begun to send the output.
async fn start_download(server: &Server, digest: &str) -> Result<(TcpStream, bool)> {
    let mut connection = TcpStream::connect(server.url.trim_start_matches("http://")).await?;
    let request = format!("GET /p/output?digest={digest} HTTP/1.1\r\nHost: localhost\r\n\r\n");
    connection.write_all(request.as_bytes()).await?;
    let mut status_line = [0; "HTTP/1.1 200".len()];
    connection.read_exact(&mut status_line).await?;
    Ok((connection, status_line.ends_with(b"200")))
}

pub async fn run(database: &Database, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("optrack.toml"), SETTINGS)?;
    execute(Command::new("sh").args(["-ec", SCRIPT]).current_dir(folder), Stdio::null())?;
    let server = Server::start_in(folder, database)?;
    let arguments =
        ["worker", "--meter", "time", "--log-level", "warn", "--server", &server.url, "--token", &server.token];
    let worker = Process(optrack(folder).args(arguments).spawn()?);
    let both_commits_measured = async {
        while server.try_get("/api/v1/projects/p/compare").await?.0 != 200 {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    };
    with_deadline("the worker", both_commits_measured).await?;
    let comparison = server.json("compare").await?;
    drop(worker);
    drop(server);

    let [from, to] = ["from", "to"].map(|side| comparison[side].as_str().unwrap_or_default());
    let file = format!("from={from}&to={to}&benchmark=b&file=f.ll");
    let server = Server::start_in(folder, database)?;
    let page = String::from_utf8(server.get(&format!("/p/file?{file}")).await?.1)?;
    let (status, time, _) = server.try_get(&format!("/p/diff?{file}&function=f")).await?;
    report(
        "the diff of a function of 59 MB",
        format!("{status} in {} ms, {} MiB", time.as_millis(), server.peak_mib()?),
    );

    let digest = first_download_digest(&page, &server.url)?;
    let server = Server::start_in(folder, database)?;
    let mut connections = Vec::new();
    let mut served = 0;
    for _ in 0..100 {
        let (connection, is_served) = timeout(STEP_TIMEOUT, start_download(&server, &digest)).await??;
        served += usize::from(is_served);
        connections.push(connection);
    }
    report("100 stalled downloads of it", format!("{served} served and the rest refused, {} MiB", server.peak_mib()?));
    Ok(())
}
