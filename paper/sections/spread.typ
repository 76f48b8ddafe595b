#import "../results.typ": *
#let say = finding.with("spread")

= Statistical spread <spread>

A ratio is worth no more than the repeats behind it. We call one quantity of one cell a _result_#if has("spread", "summary") [, and
@spread-summary gives the scatter of every result that was repeated]. A timed repeat is a whole trial#if emulates [;
emulated cycles differ only with their inputs or with a live peer]. #say("variation") #say("unjudged") Outliers lie
beyond Tukey's fences of their own result, and all of them stay in the analysis. #say("outliers")

#exhibit("spread", "summary")

*Drift.*
#if has("spread", "run-order") [
  The shuffled order keeps a slow change in the bench from favouring any cell, but such a
  change still widens the intervals. We fit one slope through each study's timed trials
  (@spread-run-order). #say("drift", missing: [This bench has too few timed repeats for that.])
] else if recordings() != () [The recordings have no timed repeats that could show one.]
#if imports() != () [Imported trials have no run order, so nothing is known of their drift.]

#exhibit("spread", "run-order")

#if has("spread", "repeats") [
  *Repeats needed.* Taking each ratio's recorded value and scatter as true, @spread-repeats estimates
  how many repeats put its interval on one side of its tolerance's nearest edge four times in five.
  #say("repeats") These counts are not verdicts: a run with fewer repeats may still settle a claim,
  only less often than four times in five. No repeat settles #if profiles() != () [the assumed idle power or] a choice that a paper
  leaves open, so a claim with enough repeats may remain inconclusive.
  #if claims-with("not-measured") != () [A claim that lacks some of its ratios is not counted.]
  #if recorded("budget") [The budget study is not listed: its claims rest on the model's allowance and on arithmetic.]
]
