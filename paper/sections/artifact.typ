#import "../results.typ": *

#pagebreak(weak: true)
= Artifact <artifact>

The artifact needs Linux, Python 3.11 or later and tshark, which `./run` installs on Debian and Ubuntu; in
`nix develop`, leave `./run` out. Rebuilding needs no root, network or hardware once those are there.
The time and disk are allowances for two cores; `docs/benchmarks.md` has the measured figures.

#let config = if results.bench == "reference" { "" } else { " --config bench=" + results.bench }
#let flag = if results.bench == "reference" { "" } else { " --bench " + results.bench }
#let raw-mb = calc.ceil(results.runs.map(run => run.size_bytes).sum(default: 0) / 1e6)
#let exhibits = results.parts.values().map(part => part.items.values().filter(item => "missing" not in item).len()).sum()

#figure(
  rows-table(
    ("Claim", "Command", "Expected result", "Time", "Disk"),
    (
      ([Every result follows from the raw data (#raw-mb MB).], raw("./run snakemake all" + config),
        [This paper, byte for byte, with #exhibits figures and tables and #results.claims.len() verdicts, in #raw("results/" + results.bench).],
        [5 min], [2 GB]),
      ([The data is intact and the tables are as expected.], raw("./run cipherwatt verify" + flag),
        [A `pass` line for each run and table.], [1 min], [–]),
      ([The rig, readers and emulator are right.], raw("./run pytest"),
        [No test fails. The tests start the real servers and firmware.], [20 min], [4 GB]),
      ([The studies can be recorded again.], raw("./run snakemake measure --config bench=local grid=smoke"),
        [A small run of each study in `data/raw/local`.], [15 min], [4 GB]),
      ([The verdicts can be reached again.], [#raw("./run snakemake measure --config bench=local"), then #raw("./run snakemake all --config bench=local")],
        [That machine's paper. Emulated cycles and bytes agree closely; times depend on the machine.], [2 h], [4 GB]),
    ),
    columns: (1fr, 1.35fr, 1.3fr, auto, auto),
    align: left,
  ),
  caption: [What to run, and what to expect.],
)
