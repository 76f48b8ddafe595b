#import "../results.typ": *
#let say = finding.with("silicon")

= The cycle model and its error <silicon>

#let cores = results.runs.filter(run => run.study == "silicon")
#if cores != () [
  Firmware runs in Unicorn, and a native hook prices each basic block from the cycle tables in Arm's
  technical reference manuals, with flash wait states as a setting. To learn how far that is from a chip,
  we repeat the calls for which NIST published cycle counts from a Cortex-M0+ and a Cortex-M4F @nistlwc:
  AES-128-GCM and SHA-256#if cores.first().grid != "smoke" [, at six sizes and four optimisation levels]. No factor is fitted to those counts.
  We did match NIST's older library and the chips' flash after a first attempt disagreed, so the test is
  not blind. NIST's build is Mbed TLS 2.28.3, on flash with one and two wait states. The studies run Mbed
  TLS 3.6.6, with the wait states of the platform that prices the cycles, so we count that variant too.

  #if has-ours("silicon", "errors") [@silicon-errors has each variant.] #say("error") #say("library") #say("public-key") #say("p256-m")

  #exhibit("silicon", "errors")

  *The allowance* covers 95% of the comparisons in which chip and emulator ran the same code, with the
  chip's wait states and with the studies'. It is no confidence interval, and is applied once.
  #say("allowance") #say("budget-paper")
]

#if recorded("silicon@a7") [
  *The Cortex-A7* of the gateway paper's Orange Pi PC runs in QEMU, with Debian's kernel and packages. A
  plugin prices each block once, from an in-order pipeline with the issue cycles, latencies and dual issue
  that Rullgård measured @rullgard2014 and that Arm described for GCC. It leaves out caches, memory,
  mispredicted branches and the real cost of the Ethernet hardware. We fixed the model before comparing
  it with any board, and have not changed it since, though the repository's history does not show that order.
  #if has-ours("silicon", "cortex-a7") [@silicon-cortex-a7 sets it beside published runs of `openssl speed`.]
  #say("a7-error") #say("a7-rsa") #say("a7-allowance") No like-for-like figure covers
  P-256, RSA with NEON or the kernel.
]
