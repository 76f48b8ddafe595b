#import "../results.typ": *

#let tally = (
  ("holds", "within tolerance"),
  ("direction", "in the stated direction only"),
  ("differs", "contradicted"),
  ("inconclusive", "inconclusive"),
  ("needs-hardware", "waiting for the original hardware"),
  ("not-measured", "not recorded on this bench"),
).filter(((verdict, _)) => claims-with(verdict).len() > 0).map(((verdict, words)) => (
  [#claims-with(verdict).len() #words]
))
#let on-stand-ins = ("holds", "direction", "differs").map(verdict => claims-with(verdict, basis: "stand-in").len()).sum()
#let count(kind) = results.parts.values().map(part => part.at(kind).len()).sum()

#pad(x: 1.2cm, y: 0.6em, text(size: 9.5pt)[
  *Abstract.* Engineers choose ciphers and certificates for battery-powered devices from a handful of
  measurement studies, none of which is known to share its code. We rebuilt five of them as one pipeline that records
  real servers and real firmware, regenerates each study's tables and figures from the raw data, and
  turns their #results.claims.len() claims into tests with tolerances fixed beforehand. On this bench we
  find #tally.join(", ", last: " and ").
  #if on-stand-ins > 0 [
    Of the settled verdicts, #on-stand-ins concern platforms that stand in for the original boards, and so say
    whether a finding carries over, not whether it was right.
  ]
  Recomputing the papers' own arithmetic gives #count("errata") errata and #count("remarks") remarks. A sixth study
  takes the same rig to TLS 1.3, resumption and post-quantum cryptography. Every number is labelled as
  published, measured, emulated or modelled, and none is typed into this text.
])
