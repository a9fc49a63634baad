//! Generates functions that each grow in one dimension. The benchmark includes this file, and has more such functions.

pub fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Generates state machine number `n`. It is entered from `%done{n}`, exits to `%done{n + 1}`, and defines `%count{n}`.
pub fn small_machine(n: usize) -> String {
    format!(
        "  br label %loop{n}\nloop{n}:\n  %state{n} = phi i32 [ 0, %done{n} ], [ %next{n}, %a{n} ], [ 0, %b{n} ]\n  \
         %count{n} = call i32 @work()\n  switch i32 %state{n}, label %done{} [ i32 0, label %a{n} i32 1, label %b{n} ]\n\
         a{n}:\n  %odd{n} = trunc i32 %count{n} to i1\n  %next{n} = select i1 %odd{n}, i32 1, i32 2\n  \
         br i1 %c, label %loop{n}, label %done{0}\nb{n}:\n  br label %loop{n}\ndone{0}:\n",
        n + 1
    )
}

/// Generates many state machines, whose results are all live until the end.
pub fn machines(count: usize) -> String {
    let sum = lines(count, |n| format!("  %sum{} = add i32 %sum{n}, %count{n}\n", n + 1));
    format!(
        "declare i32 @work()\ndefine i32 @f(i32 %sum0, i1 %c) {{\ndone0:\n{}{sum}  ret i32 %sum{count}\n}}\n",
        lines(count, small_machine)
    )
}

pub fn function(body: String) -> String {
    format!("declare void @work()\ndefine void @f(ptr noalias %in, ptr noalias %out, i1 %c) {{\n{body}  ret void\n}}\n")
}

pub fn load(index: usize) -> String {
    format!("  %in{index} = getelementptr i32, ptr %in, i64 {index}\n  %x{index} = load i32, ptr %in{index}\n")
}

pub fn loads(tree: usize) -> String {
    lines(4, |lane| load(4 * tree + lane))
}

pub fn store(index: usize, source: usize) -> String {
    format!(
        "  %y{index} = mul i32 %x{source}, 3\n  %out{index} = getelementptr i32, ptr %out, i64 {index}\n  \
         store i32 %y{index}, ptr %out{index}\n"
    )
}

pub fn stores(tree: usize) -> String {
    lines(4, |lane| store(4 * tree + lane, 4 * tree + lane))
}

/// Generates a sequence of if-thens. Each has a call inside, and the stores of one tree after it.
pub fn across_blocks(count: usize, loads_first: bool) -> String {
    let step = |tree| {
        let own = if loads_first { String::new() } else { loads(tree) };
        let side = format!("side{tree}:\n  call void @work()\n  br label %join{tree}\n");
        format!("{own}  br i1 %c, label %side{tree}, label %join{tree}\n{side}join{tree}:\n{}", stores(tree))
    };
    function(lines(if loads_first { count } else { 0 }, loads) + &lines(count, step))
}

/// Generates blocks 0 to `count`, of which the last returns. Each block takes a value from its predecessor and passes a
/// value on.
pub fn graph(count: usize, targets: impl FnMut(usize) -> Vec<usize>) -> String {
    let targets: Vec<Vec<usize>> = (0..count).map(targets).chain([Vec::new()]).collect();
    let mut entries = vec![Vec::new(); count + 1];
    for (from, targets) in targets.iter().enumerate() {
        targets.iter().for_each(|&to| entries[to].push(format!("[ %out{from}, %b{from} ]")));
    }
    let blocks = lines(count + 1, |n| {
        let taken = if n == 0 { "add i32 0, 0".into() } else { format!("phi i32 {}", entries[n].join(", ")) };
        let end = match &targets[n][..] {
            [] => format!("ret i32 %out{n}"),
            [only] => format!("br label %b{only}"),
            [yes, no] => format!("%c{n} = trunc i32 %out{n} to i1\n  br i1 %c{n}, label %b{yes}, label %b{no}"),
            [default, cases @ ..] => {
                let cases = lines(cases.len(), |case| format!("    i32 {case}, label %b{}\n", cases[case]));
                format!("switch i32 %out{n}, label %b{default} [\n{cases}  ]")
            }
        };
        format!("b{n}:\n  %in{n} = {taken}\n  %out{n} = call i32 @work(i32 %in{n})\n  {end}\n")
    });
    format!("declare i32 @work(i32)\ndefine i32 @f() {{\n{blocks}}}\n")
}

pub fn if_elses(size: usize) -> String {
    graph(3 * size, |n| if n % 3 == 0 { vec![n + 1, n + 2] } else { vec![n / 3 * 3 + 3] })
}

/// Generates scalar instructions that must all move to the vector ALU, each because of the instruction before it.
pub fn scalar_chain(length: usize) -> String {
    let links =
        lines(length, |n| format!("    %{}:sreg_32 = S_ADD_I32 %{n}, %{}, implicit-def dead $scc\n", n + 1, n / 2));
    format!("---\nname: chain\nbody: |\n  bb.0:\n    %0:vgpr_32 = COPY $vgpr0\n{links}...\n")
}
