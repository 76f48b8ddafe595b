#import "../results.typ": *

#pagebreak(weak: true)
= Artifact <artifact>

#if results.checkout [
  The artifact needs Linux, Python 3.11 or later and tshark, which `./run` installs on Debian and Ubuntu; in
  `nix develop`, leave `./run` out.
] else [
  The artifact needs Linux, Python 3.11 or later, tshark and the cipherwatt package. Give the commands in the project's folder.
]
Rebuilding needs no root, network or hardware once those are there.
The time and disk are allowances for two cores; cipherwatt's `docs/benchmarks.md` has the measured figures.

#let command(words) = (if results.checkout { "./run " } + words).split(" ").map(word => box(raw(word))).join(raw(" "))
#let reference = results.bench == "reference"
#let chosen = recordings().map(run => run.chosen_profile).find(name => name != none)
#let settings = (if not reference { " bench=" + results.bench }) + (if chosen != none { " profile=PROFILE" })
#let verify = "cipherwatt verify" + if not reference { " --bench " + results.bench }
#let raw-mb = calc.ceil(results.runs.map(run => run.size_bytes).sum(default: 0) / 1e6)
#let exhibits = covered.map(name => part(name).items.values().filter(item => "missing" not in item).len()).sum(default: 0)

#let rows = (
  ([Every result follows from the raw data (#raw-mb MB).],
    [#command("snakemake all" + if settings != none { " --config" + settings })#if chosen != none [, with the name or file of the profile #raw(chosen)]],
    [This paper, byte for byte, with #exhibits figures and tables and #claims.len() verdicts, in #raw("results/" + results.bench).],
    [5 min], [2 GB]),
)
#if results.runs != () {
  let shipped = reference and imports() == () and chosen == none
  let first = if not shipped [#command(verify + " --update") once, to take the tables as expected; later ]
  rows.push(([The data is intact and the tables are as expected.], first + command(verify), [A `pass` line for each run and table.], [1 min], [–]))
}
#if results.checkout {
  rows.push(([The rig, readers and emulator are right.], command("pytest"), [No test fails. The tests start the real servers and firmware.], [20 min], [4 GB]))
}
#for run in imports() {
  rows.push(([The imported rows are those of @stand-ins.], command("cipherwatt import " + run.study + " --bench " + results.bench + " --list"),
    [Each row's cell and files, and whether it counts.], [1 min], [–]))
}
#if reference {
  rows.push(([The studies can be recorded again.], command("snakemake measure --config bench=local grid=smoke"),
    [A small run of each study in `data/raw/local`.], [15 min], [4 GB]))
  rows.push(([The verdicts can be reached again.], [#command("snakemake measure --config bench=local"), then #command("snakemake all --config bench=local")],
    [That machine's paper. Emulated cycles and bytes agree closely; times depend on the machine.], [2 h], [4 GB]))
} else {
  for run in recordings() {
    rows.push(([The run #raw(run.name) can be recorded again.],
      command("snakemake measure --config bench=" + results.bench + " study=" + run.study + " grid=" + run.grid + " run=again"),
      [A new run beside it, given the bench's equipment.], [–], [4 GB]))
  }
}

#figure(
  rows-table(("Claim", "Command", "Expected result", "Time", "Disk"), rows, columns: (1fr, 1.35fr, 1.3fr, auto, auto), align: left),
  caption: [What to run, and what to expect.],
)
