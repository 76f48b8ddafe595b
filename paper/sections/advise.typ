#import "../results.typ": *
#let say = finding.with("advise")

== From costs to a choice <advise>

The command `cipherwatt advise` turns these cycles and bytes into a ranking for one device. To the
energy budget of #if recorded("budget") [@budget] else [Winderickx and colleagues @winderickx2021] it adds packet headers, acknowledgements, wake-ups, sleep, memory limits and
LoRa's duty cycle. Most of the sleep and wake-up figures are stated assumptions with wide ranges, so a
battery life is rough: its range puts every input at its worst, and then at its best. Those inputs are the
same for every option. Where options differ by under 1%, choose by security and memory.

#say("device") #say("winner") #say("forward-secrecy") #if has-ours("advise", "ranking") [@advise-ranking lists the best options.]
#say("ruled-out") #say("power-error")

#exhibit("advise", "ranking")
