#import "results.typ": *

#let subject = if papers.len() == 5 { "five studies, run again" } else {
  let names = results.studies.keys().filter(recorded)
  let again = if papers == names and imports() == () { ", run again" } else { " on the bench " + results.bench }
  if names == () { "the published values" } else { "the " + listed(names) + if names.len() == 1 { " study" } else { " studies" } + again }
}
#let title = "What cryptography costs an IoT device: " + subject
#set document(title: title, author: "The cipherwatt contributors", date: none)
#set page(paper: "a4", margin: (x: 2.2cm, y: 2.3cm), numbering: "1")
#set text(size: 10pt)
#set par(justify: true, spacing: 0.9em)
#set heading(numbering: "1.1")
#set figure(gap: 0.5em)
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading.where(level: 1): set text(size: 12.5pt)
#show heading.where(level: 2): set text(size: 10.5pt)
#show figure: set block(spacing: 1.4em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: caption => block(sticky: caption.position == top, width: 100%, align(left, text(size: 8.5pt, caption)))

#align(center)[
  #text(size: 16pt, strong(title))

  The cipherwatt contributors \
  Built from the bench #raw(results.bench)
]

#include "sections/abstract.typ"
#include "sections/introduction.typ"
#include "sections/method.typ"
#include "sections/benches.typ"
#for study in ("silicon", "gateway", "mist", "accel", "aead", "budget", "modern").filter(recorded) {
  include "sections/" + study + ".typ"
}
#if recorded("modern") and "advise" in covered { include "sections/advise.typ" }
#if claims != () { include "sections/scorecard.typ" }
#if covered.any(name => part(name).errata + part(name).remarks != ()) { include "sections/errata.typ" }
#if "spread" in covered { include "sections/spread.typ" }
#include "sections/threats.typ"

#bibliography("references.yml", title: "References")

#counter(heading).update(0)
#set heading(numbering: "A.1", supplement: "Appendix")
#include "sections/artifact.typ"
#include "sections/exhibits.typ"
