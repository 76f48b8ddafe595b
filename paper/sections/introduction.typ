#import "../results.typ": *

#let asks = (
  gateway: [compares RSA with elliptic curves on a gateway @suarez2017],
  mist: [compares RSA with elliptic curves on a microcontroller @suarez2018],
  accel: [asks what a hardware accelerator is worth @kth-thesis],
  aead: [compares authenticated ciphers on phones @saraiva2019],
  budget: [adds the parts up into an energy budget @winderickx2021],
)
#let number = ("no study", "one study", "two studies", "three studies", "four studies", "five studies").at(papers.len())

= Introduction

A device that reports over TLS pays three times: for the public-key operations of each handshake, for
the cipher on each byte, and for every byte that the protocol adds to the air. Which of these dominates
decides what is worth optimising.
#if papers.len() == 1 [We take up one published study, which #asks.at(papers.first()).] else if papers != () [
  We take up #number that ask. One #papers.map(name => asks.at(name)).join([, one ], last: [, and one ]).
]

Published results are tied to boards and libraries of their day, and without their code a
reader cannot tell which findings are about cryptography and which about one bench. This paper is the
output of a pipeline that makes that question cheap to ask. A lab describes its boards and meters in
one file and the pipeline records the studies there, or the lab imports its own files. The pipeline then writes this
paper from those runs.

#let contributions = (
  if papers != () and imports() == () [#number as #if papers.len() == 1 [an executable experiment] else [executable experiments]],
  if imports() != () [an analysis of imported measurements (@benches)],
  if recorded("silicon") [a cycle-counting emulator with a stated error that lets studies run without a board (@silicon)],
  if recorded("mist") [the cost of each handshake message],
  if recorded("modern") [a study of today's protocols (@modern)],
  if claims != () [a verdict by code on every claim (@scorecard)],
).filter(words => words != none)
#let absent = results.studies.keys().filter(name => not recorded(name))
#if contributions != () [We contribute #listed(contributions).]
#if absent != () [The bench has no run of the pipeline's #if absent.len() == 1 [study] else [studies] #listed(absent.map(emph)).]
#if results.experiments != () [Its own experiments have their reports apart: #listed(results.experiments.map(name => raw("reports/" + name + ".pdf"))).]
