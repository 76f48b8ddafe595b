#import "../results.typ": *

#place.flush()
#if covered.len() > 3 { pagebreak(weak: true) }
= Scorecard <scorecard>

The tables below give all #claims.len() claims, apart by what their verdict rests on. Under each claim
stand the platform that decides it and then, in grey, any others. Each line names its least favourable ratio, which
is the one shown, and counts the verdicts of all its ratios. Under the value are its provenance and what its
interval is: 95% from the repeats, an allowance for a model's error, or both.
#if claims-with("not-measured") != () [
  A claim that lacks some of its ratios has no verdict yet, and shows the least favourable of those that it has.
]
#if claims.any(claim => claim.equal_power) [
  A dagger marks a verdict on joules modelled from cycles, which assumes that a chip draws equal power
  whatever code it runs.
]

#let tints = (holds: rgb("#c5ecdf"), direction: rgb("#cfe7f7"), differs: rgb("#f8d5bd"), inconclusive: rgb("#fbeec1"))
#let badge(verdict) = box(fill: tints.at(verdict, default: rgb("#eceff1")), outset: (y: 2pt), inset: (x: 2pt), radius: 2pt, verdict)
#let small = text.with(size: 7pt)
#let columns = (2.2em, 6.2em, 1fr, 7em, 11em, 8.4em)

// One platform's cells, from the platform to the tolerance and the value.
#let on-platform(judged) = (
  judged.platform,
  [#judged.ratio #if judged.tally != "" [\ #small(judged.tally)]],
  judged.tolerance,
  [#judged.shown #if judged.ratio != "" [\ #small((judged.provenance, judged.interval).filter(word => word != "").join(", "))]],
)

// A claim's lines are one cell, so that no page ends among them.
#let entry(claim) = {
  let verdict = badge(claim.verdict) + if claim.equal_power { super[†] }
  if claim.hardware_part != "" { verdict += [\ #small[Needs hardware: #claim.hardware_part]] }
  let lines = if claim.ratio == "" {
    (grid.cell(colspan: 2)[#claim.claim \ #small(emph(claim.notes))], claim.tolerance, claim.shown, verdict)
  } else {
    (grid.cell(colspan: 5, claim.claim), [], ..on-platform(claim), verdict)
    if claim.notes != "" { ([], grid.cell(colspan: 5, small(emph(claim.notes)))) }
  }
  for other in claim.beside {
    lines += ([], ..on-platform(other), other.verdict).map(text.with(fill: luma(95)))
  }
  table.cell(breakable: false, stroke: (top: 0.25pt + luma(190)), grid(columns: columns, column-gutter: 6pt, row-gutter: 5pt, strong(claim.id), ..lines))
}

#show figure: set block(breakable: true)
#for (basis, caption) in (
  original-hardware: [Verdicts on the original hardware.],
  stand-in: [Verdicts on stand-ins: whether each finding carries over to #if results.runs == () [other platforms] else [the platforms of @stand-ins].],
  arithmetic: [Verdicts from the papers' own numbers.],
) {
  let claims = claims.filter(claim => claim.basis == basis)
  let header = grid(columns: columns, column-gutter: 6pt, "Id", "Platform", "Ratio", "Tolerance", "Ours", "Verdict")
  if claims != () {
    figure(
      {
        set par(leading: 0.45em)
        rows-table((header,), claims.map(entry), columns: (1fr,), align: left)
      },
      kind: table,
      caption: [#caption Each comes from its study's notebook.],
    )
  }
}
