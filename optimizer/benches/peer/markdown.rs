//! Prints Markdown tables.

pub fn row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

pub fn table(title: &str, columns: &[&str]) {
    println!("\n{title}\n");
    row(columns);
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}
