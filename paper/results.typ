// Everything that the build inserts. No result is typed anywhere in the paper.
#let results = json("results.json")

#let part(notebook) = results.parts.at(notebook)

// A sentence that a notebook built from the data, or `missing` where the bench has none.
#let finding(notebook, name, missing: none) = part(notebook).findings.at(name, default: missing)

#let recorded(study) = results.runs.any(run => run.study.split("@").first() == study)

#let claims-with(verdict, basis: none) = results.claims.filter(claim => (
  claim.verdict == verdict and (basis == none or claim.basis == basis)
))

// Opens a study's findings, on a bench that has no run of it.
#let unless-recorded(study) = if not recorded(study) [
  _Bench #raw(results.bench) has not recorded this study, so only published values appear._
]

#let rows-table(header, rows, columns: auto, align: left, size: 8pt) = {
  set text(size: size)
  set par(justify: false)
  table(
    columns: if columns == auto { header.len() } else { columns },
    align: align,
    stroke: none,
    inset: (x: 4pt, y: 2.6pt),
    table.hline(stroke: 0.7pt),
    table.header(..header.map(strong), table.hline(stroke: 0.4pt)),
    ..rows.flatten(),
    table.hline(stroke: 0.7pt),
  )
}

#let _long-table = 28
#let _shown = state("shown", ())

#let _exhibit(notebook, item, floating: false) = {
  let caption = [#item.caption ]
  if "missing" not in item { caption += [Provenance: #item.source. ] }
  caption += [(#raw(item.id) in #raw("notebooks/" + notebook + ".ipynb"))]
  let body = if "missing" in item {
    rect(width: 100%, stroke: 0.4pt + gray, inset: 8pt, emph(item.missing))
  } else if item.kind == "figure" {
    image(item.image, width: if floating { 100% } else { 90% })
  } else {
    let numeric(column) = item.rows.all(row => row.at(column).match(regex("^[-+−–0-9]|^$")) != none)
    let align = range(item.header.len()).map(column => if column > 0 and numeric(column) { right } else { left })
    rows-table(item.header, item.rows, align: align,
      size: if item.header.len() > 8 { 7pt } else { 8pt })
  }
  let kind = if item.kind == "figure" { image } else { table }
  show figure: set block(breakable: item.at("rows", default: ()).len() >= _long-table)
  [#figure(body, caption: caption, kind: kind, placement: if floating { auto })#label(notebook + "-" + item.id)]
}

// Show one where the text stands, as an experiment's report does.
#let in-line(notebook, item) = _exhibit(notebook, item)

// Show a figure or table here, and not in the appendix. Refer to it as @notebook-id.
#let exhibit(notebook, id) = {
  _shown.update(shown => shown + (notebook + "-" + id,))
  let item = part(notebook).items.at(id)
  _exhibit(notebook, item, floating: item.at("rows", default: ()).len() < _long-table)
}

// All of a notebook's figures and tables that the main text does not show.
#let other-exhibits(notebook, title) = context {
  let items = part(notebook).items.values().filter(item => notebook + "-" + item.id not in _shown.final())
  if items != () { title }
  for item in items { _exhibit(notebook, item) }
}
