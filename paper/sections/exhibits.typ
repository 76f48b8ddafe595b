#import "../results.typ": *

= The remaining tables and figures <exhibits>

Each caption ends with the number that the table or figure has in the original paper, where it has one, and
the notebook that makes it. Error bars are 95% intervals from the repeats#if emulates [, unless the caption says that they
hold a model's allowance (@method)]. One whose provenance is only _published_ has nothing of this bench in it.

#for name in covered [
  #other-exhibits(name, heading(level: 2, upper(name.first()) + name.slice(1)))
]
