#import "../results.typ": *

= The bench, and what stands in for what <benches>

#if results.description != "" [The bench #raw(results.bench) describes itself so: #quote(results.description)]
@stand-ins sets each study's original hardware beside what ran here. A stand-in never takes the name of the
board that it replaces. The servers, load generator, database and cryptographic libraries are the real ones
throughout; each run's manifest lists their versions.

#let listed(parts, family) = {
  let words(keys) = results.kinds.at(family).at(keys.kind, default: keys.kind).replace(
    regex("\{(\w+)\}"),
    setting => str(keys.at(setting.captures.first())),
  )
  parts.values().map(words).dedup().join("; ", default: "none")
}

#figure(
  rows-table(
    ("Study", "Original hardware", "Here", "Meter", "Grid", "Trials"),
    results.studies.pairs().map(((study, registered)) => {
      let original = registered.original_hardware
      let runs = results.runs.filter(run => run.study.split("@").first() == study)
      if runs == () { return (study, original, "not recorded", "", "", "") }
      runs.map(run => (
        run.study,
        original,
        if run.grid == "imported" { "imported files" } else { listed(run.setup.targets, "targets") },
        listed(run.setup.at("meters", default: (:)), "meters"),
        run.grid,
        run.progress,
      ))
    }),
    columns: (auto, 1fr, 1.2fr, auto, auto, auto),
    align: left,
  ),
  caption: [
    The runs behind this paper, from their manifests.
    #let cpus = results.runs.map(run => run.machine.at("cpu", default: none)).filter(cpu => cpu != none).dedup()
    #if cpus != () [Recorded on: #cpus.join("; ").]
  ],
) <stand-ins>
