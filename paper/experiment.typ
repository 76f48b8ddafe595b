// The report on a user's own experiment. With several, each starts on a new page.
#import "results.typ": *

#set document(title: results.parts.keys().join(", "), date: none)
#set page(paper: "a4", margin: (x: 2.2cm, y: 2.3cm), numbering: "1")
#set text(size: 10pt)
#set par(justify: true, spacing: 0.9em)
#set figure(gap: 0.5em)
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading: set text(size: 12.5pt)
#show figure: set block(spacing: 1.4em, breakable: true)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: caption => block(sticky: caption.position == top, width: 100%, align(left, text(size: 8.5pt, caption)))

#for (name, own) in results.parts {
  let run = results.runs.find(run => run.study == name)
  let say = finding.with(name)
  let items = own.items.values().filter(item => "missing" not in item)
  let place-items(..ids) = for item in ids.pos().map(id => items.find(item => item.id == id)) {
    if item != none { in-line(name, item) }
  }
  let placed = ("summary", "repeats", "ratios", "ratio-chart", "example", "steps", "step-chart", "recordings")
  let said = ("design", "headline", "decided", "undecided", "provenance", "traces", "alignment", "idle", "first-pulse", "steps", "warnings", "withdrawn")
  pagebreak(weak: true)
  [
    #align(center)[
      #text(size: 16pt, strong[The experiment #raw(name)])

      Bench #raw(results.bench), last imported on #run.finished.slice(0, 10)
    ]

    #run.description

    #say("design") #say("headline") #say("decided") #say("undecided") #say("provenance")

    = Results

    #say("first-pulse")
    #place-items("summary", "repeats", "ratios", "ratio-chart")

    #if say("steps") != none [
      = Where the energy goes

      A step is what one side sends before the other answers, and lasts from the end of the step before it. So it holds
      the computing or waiting that led to it. #say("steps")
    ]
    #place-items("example", "step-chart", "steps")

    // What a changed notebook adds.
    #for (key, sentence) in own.findings { if key not in said [#sentence ] }
    #for item in items { if item.id not in placed { in-line(name, item) } }

    = Method

    #say("traces") #say("idle") #say("alignment")
    #if say("alignment") != none [A handshake runs from its connection's first frame to the client's first request.]

    The recording is the unit of every statistic, and no outlier is dropped. Values are geometric means, or arithmetic
    ones where a repeat is not positive. Brackets hold 95% intervals: Welch's _t_ on logarithms below 20 repeats, and
    the bootstrap from there.
    #if say("decided") != none [
      A ratio is _higher_ or _lower_ if its interval leaves out 1, the _same_ if the interval lies within a factor of 1.1,
      and otherwise _undecided_. No interval is corrected for the number of ratios. The further repeats would settle a
      ratio four times in five, if its value and scatter are the true ones.
    ]
    The files do not say in what order, or under what conditions, they were recorded. So whatever else changed between
    cells is part of their difference.

    = Recordings

    #say("withdrawn")
    #if say("warnings") == none [Reading the files gave no warning.] else [
      Reading the files gave these warnings:
      #list(..say("warnings").split("\n"))
    ]
    #place-items("recordings")
  ]
}
