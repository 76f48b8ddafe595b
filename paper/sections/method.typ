#import "../results.typ": *

= Method <method>

*Provenance.* Every value carries one of four labels, from the raw file to its caption. It is
_published_ if someone else printed it, _measured_ if we read it from a clock, counter, capture or meter,
_emulated_ if it counts the cycles of a real firmware image in an emulator, and _modelled_ if we computed
it from one of the others and a power profile.

#let traces = results.runs.map(run => run.traces).flatten()
#if traces != () or profiles() != () [
  *Energy.*
  #if recordings().any(run => "measured" in run.traces) [A physical meter's samples are integrated over the test's own span.]
  #if imports().any(run => run.traces != ()) [An imported trace is integrated over the span given at import, or else whole, and divided by its number of requests.]
  #if uses("cpu") [
    Where a Linux host has no meter, we sample its CPU time and charge an idle power for the wall time and a power for each busy core.
  ]
  #if uses("cycles") [An emulated board is charged an idle power and a power for each busy core, from its counted cycles.]
  #for own in profiles() {
    let watts = [#own.idle_w W idle and #own.busy_core_w W a core]
    if own == (profile: "default", idle_w: 1, busy_core_w: 0.5) [The default profile, #watts, is an assumption and no board's data. ] else [The power profile #raw(own.profile) has #watts. ]
  }
  #if recordings().any(run => run.chosen_profile != none) [It was chosen for this build, in place of the one at recording.]
  #if "modelled" in traces or profiles() != () [Modelled joules support ratios, never absolute values.]
  Energy is gross, as in the papers.
]

#let grids = (
  paper: [The `paper` grid has the original's full size.],
  standard: [The `standard` grid is a reduced one: it has the cells that a figure or a claim needs, and may have fewer requests or samples than the original.],
  smoke: [The `smoke` grid only tries the rig, and is too small to support a conclusion.],
  imported: [An `imported` run has whichever cells and repeats the lab supplied.],
)
*Grids.* A cell is one combination of a study's factors, and a grid is the set of cells and repeats that a run
holds. #for (name, words) in grids { if results.runs.any(run => run.grid == name) [#words ] }

*Statistics.*
#if recordings() != () [A recorded cell's repeats run in a seeded, shuffled order, interleaved with all others.]
#if imports() != () [Each imported row is one repeat, and the order in which the rows were measured is unknown.]
The repeat is the unit of every statistic. We give geometric means, and outliers are counted and kept.
#if recordings() != () [
  A recording's first calls are reported apart. An attempt that fails its checks is no repeat, and @stand-ins counts those.
]
#if emulates [An emulated count repeats exactly, so its spread comes from varied inputs.]

*Intervals.* Square brackets after a timed or metered value hold its 95% interval: Welch's _t_ on logarithms below
20 repeats, and the bootstrap from there.
#if emulates [
  Where a value rests on emulated cycles, they may instead or also hold an
  _allowance_ for the model's error, which is no confidence interval and which no repeat narrows. The allowance is
  applied once. A count set against something that is not emulated gets the model's error with its sign. A ratio of
  two counts from one core and build gets the error of such ratios, since a shared bias cancels. Joules modelled
  from cycles have a further error, because a chip's power varies with the code. We state it, but leave it out of
  the verdicts: they assume that a chip draws equal power whatever it runs.
  #if not recorded("silicon") [The study _silicon_ gives the model's error, and this bench has no run of it.]
]

#if claims != () [
  *Verdicts.* Each claim becomes one or more ratios, each with a band. "About" allows a factor of 1.25 either
  way (1.1 for bytes and frames) without crossing 1, and "the same" a factor of 1.1. A claim _holds_ if every
  interval lies inside its band. It shows the _direction_ if an interval lies on the claimed side of 1 but
  not inside the band, _differs_ if one lies outside the band and not on that side, and is _inconclusive_ if
  one is too wide to tell. One miss among many ratios may be chance, so for _differs_ the sampling part of each
  interval is widened for their number (Bonferroni); _holds_ needs them all, and no correction. A verdict is
  inconclusive too if it changes #if profiles() != () [as a Linux board's modelled idle power goes from 0.25 to 2~W, or] with a choice that the
  paper leaves open. The bench's platform nearest to the paper's decides, and the others are shown beside it; a
  claim that names an instruction set is judged on that one only. What only the real device can settle
  _needs hardware_, and where that is part of a claim, the part is named beside the verdict on the rest.
  #if claims-with("not-measured") != () [A claim is _not measured_ while any of its ratios lacks data.]

  The bands have never changed, but after the first recording of the bench `reference` we revised the rules on the nearest platform, the
  allowance, equal power, the correction and the parts that need hardware, and raised the idle sweep's lower end
  from 0 W, which no board reaches.
]
