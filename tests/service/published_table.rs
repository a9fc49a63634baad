//! A table from an LLVM review, reproduced from its two columns.

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{Server, collapse_whitespace, execute, optrack, pluck};

/// The published order comes from unrounded times. Going by the two printed decimals, the second of each pair grew
/// more.
const NEAR_TIES: [[&str; 2]; 2] = [["631.deepsjeng_s", "657.xz_s"], ["544.nab_r", "505.mcf_r"]];

#[tokio::test]
#[ignore = "needs shared data"]
async fn spec2017_has_its_published_order_and_geomean() {
    let data = crate::harness::data().display().to_string();
    let reader = csv::Reader::from_path(format!("{data}/spec2017-compile-time.csv")).unwrap();
    let rows: Vec<(String, f64, f64, String)> = reader.into_deserialize().map(Result::unwrap).collect();
    let mut order: Vec<&str> = rows.iter().map(|row| row.0.as_str()).collect();
    for pair in NEAR_TIES {
        let [first, second] = pair.map(|name| order.iter().position(|whole| whole.ends_with(name)).unwrap());
        assert!(rows[first].3 == rows[second].3 && rows[first].2 / rows[first].1 < rows[second].2 / rows[second].1);
        order.swap(first, second);
    }

    let database = Database::sqlite();
    let server = Server::start(&database);
    for hash in ["lhs", "rhs"] {
        let results = rows.iter().map(|(name, lhs, rhs, _)| {
            json!({"benchmark": name, "metrics": {"compile_time": if hash == "lhs" { lhs } else { rhs }}})
        });
        server.submit(json!({"commit": {"hash": hash}, "results": Vec::from_iter(results)})).await;
    }

    let compare = ["compare", "lhs", "rhs", "--project", "p", "--server", &server.url];
    let text = execute(optrack(data.as_ref()).args(compare)).success();
    let lines: Vec<String> =
        text.lines().skip_while(|line| !line.starts_with("Program")).skip(1).map(collapse_whitespace).collect();
    assert_eq!(lines[0], "INT2017rate/502.gcc_r/502.gcc_r 1213.14 1296.42 6.9%");
    assert_eq!(Vec::from_iter(lines[..32].iter().map(|line| line.split(' ').next().unwrap())), order);
    assert_eq!(lines[32..], ["Geomean difference 0.7%"]);
    assert_eq!(server.api("compare?from=lhs&to=rhs&format=text").await.1, text);

    let table = &server.get("compare?from=lhs&to=rhs").await["tables"][0];
    assert_eq!(pluck(&table["rows"], "benchmark"), Value::from(order));
    assert_eq!(format!("{:.5}", table["geomean"]["change"].as_f64().unwrap()), "0.00698");

    let page = server.page("/p/compare?from=lhs&to=rhs").await;
    let rows = page.texts(".result tbody tr, .result tfoot tr");
    assert_eq!(rows[0], "INT2017rate/502.gcc_r/502.gcc_r 1,213.14 1,296.42 +6.9%");
    // The text keeps the published format. A page groups digits, and has no sign on a zero.
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.replace([',', '+'], ""))),
        Vec::from_iter(lines.iter().map(|line| line.replace("-0.0%", "0.0%")))
    );
}
